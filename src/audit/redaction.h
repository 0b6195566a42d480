#pragma once

#include <string>
#include <string_view>

#include "audit/log.h"

// A redacted body no longer fits its entry's commitment. It has a signature of its own in the
// salt's place, so that only a holder of the keys can remove text.
namespace seamline::audit {

std::string redaction_of(const Record& record, const Keyring& keys);
bool is_redaction_of(const Entry& entry, std::string_view body, const Keyring& keys);

}  // namespace seamline::audit
