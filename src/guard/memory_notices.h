#pragma once

#include <span>
#include <string>
#include <string_view>

#include "guard/memory_notes.h"
#include "guard/notices.h"

// What a user is told of their memory, in their language.
namespace seamline::guard {

struct Citation {
  memory::Entry entry;  // With the version that the model saw.
  bool change_waits = false;
};

std::string footnote_of(std::span<const Citation> citations, bool is_degraded,
                        std::string_view public_url, Language language);

// For `stored` and `known`.
std::string notice_of_write(News news, const memory::Entry& entry, std::string_view public_url,
                            Language language);
std::string notice_of_wait(const access::Approval& approval, const Ways& ways, Language language);
// For a request that came to nothing. `source` is its note's.
std::string notice_of_refusal(News news, std::string_view source, Language language);
std::string notice_of_memory_off(bool needs_personal, Language language);

}  // namespace seamline::guard
