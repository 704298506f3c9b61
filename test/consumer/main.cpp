#include <profilt/demangle.h>
#include <profilt/rewrite.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::cout << profilt::demangle("l_A_b") << '\n';
  try {
    std::cout << profilt::rewrite(argv[1], argv[2]).names << " names\n";
  } catch (const profilt::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
