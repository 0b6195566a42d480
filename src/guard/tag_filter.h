#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace seamline::guard {

// Removes our own tags from an answer: its proposals, and the envelopes that models imitate.
class TagFilter {
 public:
  // Where proposals are expected, blanks and fences are kept back until it is clear that they don't
  // just frame one.
  explicit TagFilter(bool expects_proposals = false) : expects_proposals_(expects_proposals) {}

  // Each returns the text that can be released.
  std::string feed(std::string_view piece);
  std::string finish();

  // Whole tags, as they were written.
  const std::vector<std::string>& proposals() const { return proposals_; }

 private:
  void add_to_proposal(char c);
  void release(std::string_view text, std::string& out);
  std::string take_frame();

  bool expects_proposals_;
  std::string held_;  // What may be a tag.
  bool is_proposal_ = false;
  bool is_in_envelope_ = false;  // One of memories.
  bool opens_envelope_ = false;  // Its tag has just ended.
  std::string frame_;
  bool frames_tag_ = false;
  bool is_in_code_ = false;
  std::vector<std::string> proposals_;
};

}  // namespace seamline::guard
