#pragma once

// Where code that is not the user's lies. Each is an expression in RE2's syntax for a directory, with forward
// slashes and none at its end.

namespace profilt {

/// The system's directories, and the sources that toolchains name alike on every machine.
inline constexpr const char* kPublicRoot =
    R"((?:/usr)?/(?:s?bin|lib(?:32|64|x32|exec)?)|/usr/include|/usr/src/(?:debug|linux[\w.-]*)|)"
    R"(/usr/local/go/src|/System/Library|/Library/Developer/CommandLineTools|/Applications/Xcode\.app|)"
    R"(/(?:system|vendor)/(?:bin|framework|lib(?:64)?)|/apex|/rustc/[[:xdigit:]]+|/rust/deps|)"
    R"((?i:[a-z]:/Windows(?:/(?:System32|SysWOW64)(?:/drivers)?$|/(?:WinSxS|Microsoft\.NET|assembly)|$))|)"
    R"(node:\w+|rubylib:[\d.]+:\w+)";

/// Where a toolchain keeps its sources, wherever it was installed.
inline constexpr const char* kToolchain =
    R"(/src/lean(?:$|/(?:Init|Std|Lean|lake))|/include/(?:lean$|c\+\+)|/lib/rustlib/src/rust)";

/// What holds a directory for each package that was fetched or installed. It follows a slash.
inline constexpr const char* kPackages =
    R"(\.?cargo/(?:registry/src/[^/]+|git/checkouts)|rustc/\w+|rust-lang/rust|vendor|third[_-]party|node_modules|)"
    R"((?:site|dist)-packages|pkg/mod|\.lake/packages|_deps|usr/include|usr/src/debug|nix/store)";

}  // namespace profilt
