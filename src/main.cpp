#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "cli/commands.h"
#include "core/secret.h"
#include "language/english.h"
#include "language/vocabulary.h"

namespace {

// What is built on first use, built on another core while the data is being opened.
void warm_up() {
  crossfoot::random_hex(1);
  crossfoot::language::word_class_count();
  crossfoot::language::is_listed("");
}

}  // namespace

int main(int count, char** values) {
  std::thread(warm_up).detach();
  const int status = crossfoot::cli::run(count, values);
  // Only memory is left by now, and the system frees that faster than the static destructors would.
  std::cout.flush();
  std::fflush(nullptr);
  std::quick_exit(status);
}
