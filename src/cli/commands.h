#pragma once

namespace crossfoot::cli {

// Gives the exit status: 0 answered, 1 asked, declined or not verified, 2 bad call or input, 3 degraded.
int run(int count, const char* const* values);

}  // namespace crossfoot::cli
