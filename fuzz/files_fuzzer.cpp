// Files that users bring: memories to import, and transcripts to scan.

#include <algorithm>
#include <sstream>

#include "base/json.h"
#include "base/text.h"
#include "require.h"
#include "scan/transcript.h"
#include "transfer/import_file.h"

namespace seamline::fuzz {

void fuzz_files(std::string_view input) {
  const auto lines = static_cast<std::size_t>(std::ranges::count(input, '\n')) + 1;
  if (const auto file = transfer::read_import_file(input, "")) {
    for (const transfer::ImportItem& item : file->items) {
      REQUIRE(item.line >= 1 && item.line <= lines);
      REQUIRE(item.fact_at <= item.value.bytes.size() && !item.is_retired);
      REQUIRE(text::is_utf8(item.key) && text::is_utf8(item.name_space));
    }
  } else {
    REQUIRE(!file.error().message.empty() && text::is_utf8(file.error().message));
  }

  static const auto kSecrets = language::SecretScanner::create({}).value();
  std::size_t hits = 0;
  scan::Scanner scanner({}, kSecrets, [&](const scan::Hit& hit) {
    ++hits;
    REQUIRE(hit.place.line >= 1 && hit.place.line <= lines);
    REQUIRE(json::Document::parse(to_json(hit).str()));
  });
  std::istringstream stream{std::string(input)};
  const auto report = scan::scan_transcript(stream, "file", {}, scanner);
  REQUIRE(scanner.tally().hits == hits);
  REQUIRE(!report.problems.empty() || (report.messages > 0 && report.unread == 0));
}

}  // namespace seamline::fuzz
