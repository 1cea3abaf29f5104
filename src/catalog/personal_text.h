// Recognises personal data by its form, whatever column it stands in.
#pragma once

#include <string>
#include <string_view>

namespace crossfoot::catalog {

// Whether the text holds an e-mail address, a phone number, a payment card number, an IBAN or a US social security
// number.
bool holds_personal_data(std::string_view text);
constexpr std::string_view mask = "[hidden]";
// With each of those replaced by the mask.
std::string masked(std::string_view text);

}  // namespace crossfoot::catalog
