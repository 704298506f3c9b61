structure Seed where
  bits : UInt64

@[noinline] private def «one round» (x : UInt64) : UInt64 :=
  (x ^^^ (x >>> 31)) * 0x9e3779b97f4a7c15

@[noinline, export mix_next]
def Seed.next (seed : Seed) : Seed := ⟨«one round» (seed.bits + 1)⟩

@[specialize] def iterate (f : α → α) : Nat → α → α
  | 0, a => a
  | n + 1, a => iterate f n (f a)
