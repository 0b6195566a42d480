#include "tools/reach.h"

#include <algorithm>

#include "base/crypto.h"
#include "tools/commands.h"

namespace seamline::tools {

constexpr int kMaxNesting = 6;

ShellState::Made ShellState::find(std::string_view path) const {
  if (const auto found = made.find(path); found != made.end()) return found->second;
  return earlier == nullptr ? Made::nothing : earlier->find(path);
}

std::string shown(std::string_view word) {
  std::string plain;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (word[at] == kExpansionOpens) {
      plain += word.substr(at + 1).starts_with(kExpansionCloses) ? "$(…)" : "$";
    } else if (word[at] != kExpansionCloses) {
      plain += word[at];
    }
  }
  return plain;
}

std::string label_of(std::string_view command) {
  constexpr std::size_t kMostChars = 400;
  std::string label = text::shorten(command, kMostChars);
  if (label == command) return label;
  return label + " #" + to_hex(sha256(command).view());
}

void ReachReader::add(Reach::Kind kind, std::string_view value) {
  constexpr std::size_t kMaxReaches = 1000;
  const bool is_about_files = kind == Reach::Kind::removal || kind == Reach::Kind::control;
  if (reaches_.size() > kMaxReaches || (in_container_ && is_about_files)) return;
  Reach reach{reaches_.size() == kMaxReaches ? Reach::Kind::unreadable : kind, shown(value),
              command_};
  if (reach.value.empty()) reach.value = command_;
  const bool is_repeated = !reaches_.empty() && reaches_.back().kind == reach.kind &&
                           reaches_.back().value == reach.value &&
                           reaches_.back().command == reach.command;
  if (!is_repeated) reaches_.push_back(std::move(reach));
}

bool ReachReader::may_read(std::size_t bytes) {
  constexpr std::size_t kReadsOfEachByte = 12;
  if (depth_ == 0) budget_ += kReadsOfEachByte * bytes;
  if (depth_ < kMaxNesting && bytes < budget_) {
    budget_ -= bytes + 1;
    return true;
  }
  command_ = script_;
  add(Reach::Kind::unreadable, "");
  return false;
}

void ReachReader::read_shell(std::string_view script) {
  if (depth_ == 0) command_ = script_ = label_of(script);
  if (!may_read(script.size())) return;
  const auto commands = parse_shell(script);
  if (!commands) return add(Reach::Kind::unreadable, label_of(script));
  const std::string outer = depth_ == 0 ? "" : command_;
  ++depth_;
  CommandReader(*this).read(*commands);
  --depth_;
  command_ = outer;
}

void ReachReader::read_words(std::span<const std::string> words) {
  const std::string line = joined(words);
  if (depth_ == 0) command_ = script_ = label_of(line);
  if (!may_read(line.size())) return;
  ++depth_;
  CommandReader(*this).read_program(words);
  if (--depth_ == 0) command_.clear();
}

std::string ReachReader::resolve(std::string_view path) const {
  return project_.resolve(path, state_.folder);
}

ShellState::Made ReachReader::made_as(std::string_view path) const {
  return std::max(state_.find(resolve(path)), state_.find(file_name(path)));
}

void ReachReader::note_made(std::string_view path, Made made) {
  const std::string resolved = resolve(path);
  // What is added to a live file leaves it live.
  if (made > state_.find(resolved)) state_.made[resolved] = made;
}

bool ReachReader::is_expendable(std::string_view resolved) const {
  constexpr std::size_t kLongestPath = 1024;
  if (resolved.size() > kLongestPath || text::contains(resolved, "{/")) return false;
  if (project_.contains(resolved) || is_rebuilt(resolved)) return true;
  for (std::string_view path = resolved; path.size() > 1;) {
    if (state_.find(path) == Made::folder) return true;
    path = path.substr(0, std::min(path.rfind('/'), path.size() - 1));
  }
  return false;
}

void ReachReader::read_removal(std::string_view path) {
  const bool is_unseen = path.empty() || path.starts_with(kExpansionOpens);
  if (is_unseen && in_file_ && !path.empty()) return;
  const std::string resolved = resolve(path);
  if (is_unseen || !is_expendable(resolved)) {
    const bool is_absolute = path.starts_with('/') || path.starts_with('~') || is_unknown(path);
    add(Reach::Kind::removal, is_absolute || path.empty() ? path : resolved);
  } else if (control_of(resolved) == Control::permissions) {
    add(Reach::Kind::control, path);
  }
}

}  // namespace seamline::tools
