#include "guard/tag_filter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace seamline::guard {
namespace {

constexpr std::size_t kLongestTag = 400;
constexpr std::size_t kLongestProposal = 4000;
constexpr std::size_t kLongestFrame = 64;
constexpr std::string_view kProposal = "<seamline-memory";
constexpr std::string_view kProposalEnd = "</seamline-memory>";
// A small model may recite its memories: the first line in their envelope, and each of a list.
constexpr std::string_view kListed = "\n[mem_";
constexpr std::string_view kFence = "```";
// Not "<seamline/", with which a program includes our headers.
constexpr auto kOpenings =
    std::to_array<std::string_view>({"<seamline ", "<seamline>", "<seamline-", "</seamline"});

// Small models misspell the name.
std::string respelled(std::string_view text) {
  std::string name = text::lower(text);
  std::ranges::replace(name, '_', '-');
  return name;
}

bool may_be_tag(std::string_view text) {
  return text.size() <= kLongestTag &&
         std::ranges::any_of(kOpenings, [&](std::string_view opening) {
           return opening.starts_with(text) || text.starts_with(opening);
         });
}

}  // namespace

std::string TagFilter::feed(std::string_view piece) {
  std::string out;
  if (held_.empty() && !is_in_envelope_ && piece.find('<') == std::string_view::npos) {
    release(piece, out);
    return out;
  }
  for (const char c : piece) {
    if (is_proposal_) {
      add_to_proposal(c);
      continue;
    }
    if (std::exchange(opens_envelope_, false) && c == '\n') {
      held_ = kListed;
      continue;
    }
    if (held_.starts_with(kListed)) {
      if (c != '\n' && c != '<') continue;
      held_.clear();
    }
    if (c == '<' || (c == '\n' && held_.starts_with('\n'))) release(std::exchange(held_, {}), out);
    held_ += c;
    if (is_in_envelope_ && kListed.starts_with(held_)) continue;
    const std::string name = respelled(held_);
    if (!may_be_tag(name)) release(std::exchange(held_, {}), out);
    is_proposal_ = name == kProposal;
    frames_tag_ |= is_proposal_ || name == kProposalEnd;
    if (c != '>' || held_.empty()) continue;
    is_in_envelope_ = text::contains(held_, "memory:long_term") && !held_.ends_with("/>");
    opens_envelope_ = is_in_envelope_;
    held_.clear();
  }
  return out;
}

// One that is never closed ends with its paragraph, and proposes nothing.
void TagFilter::add_to_proposal(char c) {
  held_ += c;
  const std::string last = c == '>' ? respelled(held_.substr(held_.rfind('<'))) : "";
  const bool is_whole =
      last == kProposalEnd || (held_.ends_with("/>") && held_.find('>') == held_.size() - 1);
  const bool ends_paragraph = held_.ends_with("\n\n") && !held_.ends_with(">\n\n");
  const bool is_too_long = held_.size() > kLongestProposal && text::is_ascii(c);
  if (!is_whole && !is_too_long && !ends_paragraph && !last.starts_with("</seamline")) return;
  if (is_whole) proposals_.push_back(held_);
  held_.clear();
  is_proposal_ = false;
}

void TagFilter::release(std::string_view text, std::string& out) {
  if (!expects_proposals_) {
    out += text;
    return;
  }
  for (const char c : text) {
    const std::string_view line = std::string_view(frame_).substr(frame_.rfind('\n') + 1);
    const bool may_frame =
        text::is_space(c) || c == '`' || (text::is_letter(c) && line.starts_with(kFence));
    if (!may_frame || frame_.size() == kLongestFrame) out += take_frame();
    (may_frame ? frame_ : out) += c;
  }
}

std::string TagFilter::take_frame() {
  std::string frame = std::exchange(frame_, {});
  std::vector<std::size_t> fences;
  for (std::size_t at = 0; (at = frame.find(kFence, at)) != std::string::npos; at += kFence.size())
    fences.push_back(at);
  const std::size_t opening =
      std::exchange(is_in_code_, is_in_code_ != (fences.size() % 2 == 1)) ? 1 : 0;
  if (!std::exchange(frames_tag_, false)) return frame;
  if (fences.size() > opening + 1)
    return frame.erase(fences[opening], fences[opening + 1] + kFence.size() - fences[opening]);
  // A tag in a code span leaves two backticks.
  if (const std::size_t span = frame.find("``"); span != std::string::npos && fences.empty())
    frame.erase(span, 2);
  return frame;
}

std::string TagFilter::finish() {
  std::string out;
  const std::string held = std::exchange(held_, {});
  // The answer may have been cut inside a tag.
  const bool is_ours = text::contains(respelled(held), "seamline") || held.starts_with(kListed);
  frames_tag_ |= is_ours;
  if (!is_ours) release(held, out);
  is_proposal_ = false;
  const bool ends_in_tag = frames_tag_;
  const std::string frame = take_frame();
  return out + (ends_in_tag ? frame.substr(0, frame.find_last_not_of(" \t\r\n") + 1) : frame);
}

}  // namespace seamline::guard
