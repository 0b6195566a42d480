#include "audit/checkpoints.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "audit/queries.h"
#include "base/fields.h"
#include "base/files.h"
#include "base/text.h"

namespace seamline::audit {
namespace {

std::string signed_part(const Checkpoints::Line& line) {
  return pack("checkpoint", line.owner, line.head.seq, line.head.mac);
}

}  // namespace

void Checkpoints::note(const Owner& owner, const Head& head) {
  const std::lock_guard lock(mutex_);
  Head& latest = noted_[owner];
  if (head.seq > latest.seq) latest = head;
}

// A line starts with its line break and ends with a semicolon, so one that a crash cut short is
// told from one that was edited, and doesn't spoil the next.
std::string Checkpoints::render(const Line& line) const {
  return fmt::format("\n{} {} {} {} ;", line.owner.str(), line.head.seq, line.head.mac,
                     store_.keys().sign(signed_part(line)));
}

void Checkpoints::flush() {
  std::unique_lock lock(mutex_);
  const auto heads = std::exchange(noted_, {});
  lock.unlock();
  const auto file = store_.checkpoint_file();
  // Writing a new file would hide that the old one was removed.
  if (heads.empty() || !std::filesystem::exists(file)) return;
  try {
    std::string lines;
    for (const auto& [owner, head] : heads) lines += render({owner, head});
    const FolderLock folder(store_.folder());
    append_to_file(file, lines);
    if (std::filesystem::file_size(file) > compact_at_) compact();
  } catch (...) {
    for (const auto& [owner, head] : heads) note(owner, head);
    throw;
  }
}

Checkpoints::Contents Checkpoints::read() const {
  const FolderLock folder(store_.folder());
  return parse();
}

Checkpoints::Contents Checkpoints::parse() const {
  const auto text = read_file(store_.checkpoint_file());
  if (!text) return {.problems = {text.error().message}};
  Contents contents;
  std::size_t number = 0;
  for (const std::string_view written : text::split(*text, '\n')) {
    ++number;
    auto words = text::split(text::trim(written), ' ');
    if (words.back() != ";") continue;
    words.resize(4);
    const Line line{Owner(words[0]),
                    {text::parse_integer(words[1]).value_or(0), std::string(words[2])}};
    if (store_.keys().verify(signed_part(line), words[3])) {
      contents.lines.push_back(line);
    } else {
      contents.problems.push_back(fmt::format("line {} of the checkpoint file was edited", number));
    }
  }
  return contents;
}

// Keeps each chain's newest line, and every line that is evidence against the database.
void Checkpoints::compact() {
  const Contents contents = parse();
  if (contents.problems.empty()) {
    std::string kept;
    std::map<Owner, Head> newest;
    store_.database().read([&](store::Reader& reader) {
      for (const Line& line : contents.lines) {
        if (queries::mac_at(reader, line.owner, line.head.seq) != line.head.mac) {
          kept += render(line);
        } else if (line.head.seq > newest[line.owner].seq) {
          newest[line.owner] = line.head;
        }
      }
    });
    for (const auto& [owner, head] : newest) kept += render({owner, head});
    replace_file(store_.checkpoint_file(), kept);
  }
  compact_at_ = std::max(compact_at_, 2 * std::filesystem::file_size(store_.checkpoint_file()));
}

}  // namespace seamline::audit
