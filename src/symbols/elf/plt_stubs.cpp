#include "symbols/elf/plt_stubs.h"

#include <initializer_list>
#include <map>

namespace profilt {
namespace {

using Bytes = std::span<const std::uint8_t>;
using SlotNames = std::map<std::uint64_t, const char*>;

/// What the code at a stub's start reveals.
struct Jump {
  Extent stub;
  std::uint64_t slot = 0;
};

/// Instructions are little-endian on both processors. 0 past the end.
std::uint32_t word_at(Bytes code, std::size_t at) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0 && at + 4 <= code.size();) word = word << 8 | code[at + i];
  return word;
}

std::uint64_t sign_extended(std::uint64_t value, int bits) {
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  return (value ^ sign) - sign;
}

/// [endbr64] [mov $index,%r11d] [bnd] jmp *slot(%rip), in 8 or 16 bytes.
std::optional<Jump> decode_x86_64(Bytes code, std::uint64_t address) {
  std::size_t at = 0;
  const auto skip = [&](std::initializer_list<std::uint8_t> opcode, std::size_t operand) {
    const bool found =
        at + opcode.size() + operand <= code.size() && std::equal(opcode.begin(), opcode.end(), &code[at]);
    if (found) at += opcode.size() + operand;
    return found;
  };
  skip({0xf3, 0x0f, 0x1e, 0xfa}, 0);
  skip({0x41, 0xbb}, 4);
  skip({0xf2}, 0);
  if (!skip({0xff, 0x25}, 4)) return std::nullopt;
  const std::uint64_t slot = address + at + sign_extended(word_at(code, at - 4), 32);
  const bool pushes_index = skip({0x68}, 4);
  return Jump{{address, pushes_index || at > 8 ? 16U : 8U}, slot};
}

/// [bti c] adrp x16,page; ldr x17,[x16,#offset]; and a few more instructions, up to br x17.
std::optional<Jump> decode_aarch64(Bytes code, std::uint64_t address) {
  constexpr std::uint32_t kBti = 0xd503245f;
  constexpr std::uint32_t kBranch = 0xd61f0220;
  constexpr std::size_t kLongest = 24;
  const std::size_t at = word_at(code, 0) == kBti ? 4 : 0;
  const std::uint32_t adrp = word_at(code, at);
  const std::uint32_t ldr = word_at(code, at + 4);
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211) return std::nullopt;
  const std::uint64_t pages = sign_extended((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
  const std::uint64_t slot = (((address + at) >> 12) + pages) * 4096 + std::uint64_t{ldr >> 10 & 0xfff} * 8;
  for (std::size_t end = at + 12; end <= kLongest; end += 4) {
    if (word_at(code, end - 4) == kBranch) return Jump{{address, end}, slot};
  }
  return std::nullopt;
}

void add_jumps(const ElfFile::Section& section, GElf_Half machine, std::vector<Jump>& jumps) {
  const bool arm = machine == EM_AARCH64;
  const Bytes code = section.bytes();
  for (std::size_t at = 0; at < code.size();) {
    const auto jump = (arm ? decode_aarch64 : decode_x86_64)(code.subspan(at), section.header.sh_addr + at);
    if (jump) jumps.push_back(*jump);
    at += jump ? jump->stub.size : arm ? 4 : 8;
  }
}

/// A library calls its own indirect functions, such as libc's strlen, through slots that name only the
/// address of the code which chooses a variant.
std::map<std::uint64_t, const char*> indirect_functions(const ElfFile& file) {
  std::map<std::uint64_t, const char*> names;
  for (const char* table_name : {".dynsym", ".symtab"}) {
    const ElfFile::Section* table = file.section(table_name);
    GElf_Sym symbol;
    for (int i = 0; table != nullptr && gelf_getsym(table->data, i, &symbol) != nullptr; ++i) {
      if (GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC) continue;
      const char*& name = names[symbol.st_value];
      if (name == nullptr || *name == '_') name = file.linked_to(*table).string_at(symbol.st_name);
    }
  }
  return names;
}

void name_slots(const ElfFile& file, const ElfFile::Section& relocations, SlotNames& slots) {
  const ElfFile::Section& symbols = file.linked_to(relocations);
  const bool arm = file.header().e_machine == EM_AARCH64;
  const std::uint64_t indirect_type = arm ? R_AARCH64_IRELATIVE : R_X86_64_IRELATIVE;
  std::optional<std::map<std::uint64_t, const char*>> indirect;
  GElf_Rela relocation;
  for (int i = 0; gelf_getrela(relocations.data, i, &relocation) != nullptr; ++i) {
    const auto slot = slots.find(relocation.r_offset);
    if (slot == slots.end()) continue;
    GElf_Sym symbol;
    if (GELF_R_TYPE(relocation.r_info) == indirect_type) {
      if (!indirect) indirect = indirect_functions(file);
      slot->second = (*indirect)[static_cast<std::uint64_t>(relocation.r_addend)];
    } else if (gelf_getsym(symbols.data, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) !=
               nullptr) {
      slot->second = file.linked_to(symbols).string_at(symbol.st_name);
    }
  }
}

}  // namespace

PltStubs::PltStubs(const ElfFile& file) : file_(file) {
  const GElf_Half machine = file.header().e_machine;
  if (file.is_relocatable() || (machine != EM_X86_64 && machine != EM_AARCH64)) return;
  for (const char* name : {".plt", ".plt.got", ".plt.sec", ".iplt"}) {
    if (const ElfFile::Section* section = file.section(name)) sections_.push_back(section);
  }
}

const PltStubs::Stub* PltStubs::find(std::uint64_t address) {
  const auto holds_it = [&](const ElfFile::Section* section) { return section->extent().contains(address); };
  if (std::none_of(sections_.begin(), sections_.end(), holds_it)) return nullptr;
  if (!stubs_) stubs_.emplace(read());
  return stubs_->find(address);
}

std::vector<PltStubs::Stub> PltStubs::read() const {
  std::vector<Jump> jumps;
  for (const ElfFile::Section* section : sections_) add_jumps(*section, file_.header().e_machine, jumps);
  SlotNames slots;
  for (const Jump& jump : jumps) slots[jump.slot] = nullptr;
  for (const ElfFile::Section& section : file_.sections()) {
    if (section.header.sh_type == SHT_RELA && (section.header.sh_flags & SHF_ALLOC) != 0) {
      name_slots(file_, section, slots);
      file_.release_pages();
    }
  }
  std::vector<Stub> stubs;
  for (const Jump& jump : jumps) {
    const char* name = slots[jump.slot];
    if (name != nullptr && *name != '\0') stubs.push_back({jump.stub, name + std::string("@plt")});
  }
  file_.release_pages();
  return stubs;
}

}  // namespace profilt
