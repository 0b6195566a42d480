#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "action/targets.h"
#include "base/text.h"

namespace seamline::action {

// A target, ready to be looked for. Each search takes time linear in the text.
class Needle {
 public:
  explicit Needle(const Target& target);

  // These two can grant trust, so they forgive only what cannot change where a call goes: ASCII
  // case, a URL's scheme and "www.", and spaces in an account. `lowered` is text::lower(text).
  bool equals(std::string_view field) const;
  bool stands_in(std::string_view text, std::string_view lowered) const;

  // These two raise suspicion, and take a folded text.
  std::optional<text::Span> next_mention(std::string_view folded, std::size_t from = 0) const;
  // Whether most of the value is there, perhaps in pieces.
  bool is_scattered_in(std::string_view folded) const;

  const std::string& folded() const { return folded_; }

 private:
  std::optional<text::Span> next(std::string_view text, std::string_view value,
                                 std::size_t from) const;
  bool is_whole(std::string_view text, text::Span span) const;

  Form form_;
  std::string exact_;
  std::string lowered_;
  std::string folded_;
  std::size_t case_matters_from_;
  bool is_small_number_;
  bool may_be_segment_ = false;
  std::string noun_;  // What a small number is the id of.
};

// A URL without what is optional: "https://www.shop.example/" gives "shop.example".
std::string_view bare_url(std::string_view url);

}  // namespace seamline::action
