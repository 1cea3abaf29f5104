#include "cli/commands.h"

int main(int count, char** values) { return crossfoot::cli::run(count, values); }
