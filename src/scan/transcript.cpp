#include "scan/transcript.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/text_file.h"
#include "scan/log_entries.h"

namespace seamline::scan {
namespace {

constexpr std::size_t kLargestValue = std::size_t{1} << 30U;
constexpr json::Limits kLogLimits{
    .depth = 1024, .values = kLargestValue, .allows_repeated_keys = true};
constexpr std::size_t kProblemsShown = 10;

std::string turns_in_words(std::size_t count) {
  return fmt::format("{} turn{}", count, count == 1 ? "" : "s");
}

class Reading {
 public:
  Reading(const std::string& name, const policy::Policy& policy, Scanner& scanner)
      : name_(name), entries_(name, policy, scanner) {}

  void refuse(std::string message) {
    if (++report_.unread <= kProblemsShown) report_.problems.push_back(std::move(message));
  }

  Result<> read(std::string_view text, std::size_t line) {
    return json::Document::parse(text, kLogLimits).map([&](const json::Document& document) {
      if (const std::size_t skipped = entries_.read(document.root(), line)) {
        refuse(
            fmt::format("{}:{}: skipped {} in a form that isn't known; a turn needs \"role\" "
                        "and \"content\"",
                        name_, line, turns_in_words(skipped)));
      }
    });
  }

  void read_line(std::string_view line, std::size_t number) {
    // Files that were joined keep the mark that each began with.
    line = text::without_byte_order_mark(line);
    if (line.size() > kLargestValue) {
      refuse(fmt::format("{}:{}: this line is longer than 1 GiB", name_, number));
    } else if (!text::trim(line).empty()) {
      if (const auto done = read(line, number); !done) {
        refuse(fmt::format("{}:{}: {}", name_, number, done.error().message));
      }
    }
  }

  void read_whole(std::string_view bytes) {
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1f\x8b")) {
      return refuse(name_ + ": it is compressed; unpack it first");
    }
    const auto text = text::decode_file(bytes, name_);
    if (!text) return refuse(text.error().message);
    const auto whole = read(*text, 1);
    if (whole) return;
    const auto lines = text::split(*text, '\n');
    const bool has_json_lines = std::ranges::any_of(lines, [&](std::string_view line) {
      return (line.starts_with('{') || line.starts_with('[')) &&
             json::Document::parse(line, kLogLimits);
    });
    if (!has_json_lines && !text::trim(*text).empty()) {
      return refuse(fmt::format("{}: {}", name_, whole.error().message));
    }
    for (std::size_t index = 0; index < lines.size(); ++index) read_line(lines[index], index + 1);
  }

  TranscriptReport finish() {
    if (entries_.messages() == 0 && report_.unread == 0) {
      refuse(name_ +
             ": no messages are in it; expected objects with \"role\" and \"content\", "
             "alone, in a list or under \"messages\"");
    }
    report_.messages = entries_.messages();
    report_.unplaced = entries_.unplaced();
    if (report_.unread > kProblemsShown) {
      report_.problems.push_back(
          fmt::format("{}: {} more could not be read", name_, report_.unread - kProblemsShown));
    }
    if (report_.unplaced > 0) {
      report_.problems.push_back(fmt::format(
          "{}: left out {} whose user, conversation or time the file doesn't give; scan it without "
          "that filter",
          name_, turns_in_words(report_.unplaced)));
    }
    return std::move(report_);
  }

 private:
  const std::string& name_;
  LogEntries entries_;
  TranscriptReport report_;
};

// Stops once the text is longer than any that is read whole.
void append_rest(std::istream& input, std::string& text) {
  std::string block(std::size_t{1} << 20U, '\0');
  while (input && text.size() <= kLargestValue) {
    input.read(block.data(), static_cast<std::streamsize>(block.size()));
    text.append(block, 0, static_cast<std::size_t>(input.gcount()));
  }
}

}  // namespace

TranscriptReport scan_transcript(std::istream& input, const std::string& name,
                                 const policy::Policy& policy, Scanner& scanner,
                                 const std::function<void(std::size_t)>& progress) {
  Reading reading(name, policy, scanner);
  std::string line;
  std::getline(input, line);
  // A file whose first line is a whole value is read line by line, and may be of any size.
  if (reading.read(line, 1)) {
    std::size_t done = line.size();
    for (std::size_t number = 2; std::getline(input, line); ++number) {
      reading.read_line(line, number);
      if (progress) progress(done += line.size() + 1);
    }
  } else {
    if (!input.eof()) line += '\n';
    append_rest(input, line);
    if (line.size() > kLargestValue) {
      reading.refuse(name + ": it is larger than 1 GiB; save it as JSON Lines, in plain UTF-8");
    } else {
      reading.read_whole(line);
    }
  }
  if (input.bad()) reading.refuse(name + ": it could not be read to its end");
  return reading.finish();
}

}  // namespace seamline::scan
