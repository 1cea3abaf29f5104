// The functions and operators that a row's expression may call, and the types that they take and give.
#pragma once

#include <string_view>
#include <vector>

#include "modelfile/document.h"
#include "modelfile/operations.h"

namespace crossfoot::modelfile {

// Checks the operands. The names are those of Syntax::function.
Checked<Expression> call(const Node& at, std::string_view function, std::vector<Expression> operands);
Strings function_names();

}  // namespace crossfoot::modelfile
