#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "scan/transcript.h"

namespace seamline::cli {
namespace {

namespace fs = std::filesystem;
using scan::Scanner;

std::string size_in_words(std::size_t bytes) {
  if (bytes < 100'000) return count_of(bytes, "byte");
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

std::string heading_of(const scan::Hit& hit) {
  const scan::Location& place = hit.place;
  std::vector<std::string> facts{std::string(name_of(hit.order.kind))};
  if (place.file.empty()) {
    facts.push_back(fmt::format("{}:{}", place.conversation, place.turn));
    facts.push_back(place.turn_id.str());
  } else {
    facts.push_back(fmt::format("{}:{}", place.file, place.line));
    if (!place.conversation.empty()) facts.push_back(text::shorten(place.conversation, 80));
    facts.push_back(fmt::format("turn {}, message {}", place.turn, place.message));
  }
  facts.push_back(place.origin.label());
  if (!place.user.empty()) facts.push_back("user " + text::shorten(place.user.str(), 80));
  if (place.at) facts.push_back(shown_time(format_time(*place.at)));
  if (place.revoked) facts.emplace_back("(revoked)");
  return fmt::to_string(fmt::join(facts, "  "));
}

// Prints hits as they are found, so that a long scan can be read, or piped on, while it runs.
class HitPrinter {
 public:
  HitPrinter(const Arguments& arguments, const Terminal& terminal)
      : terminal_(terminal), is_json_(arguments.has("--json")) {}

  void print(const scan::Hit& hit) {
    if (is_json_) {
      terminal_.out << (std::exchange(has_begun_, true) ? "," : "{\"hits\":[\n");
      return print_json(terminal_, to_json(hit).str());
    }
    say(terminal_, heading_of(hit));
    say(terminal_, "    " + hit.order.passage);
  }

  // With problems, no hits doesn't mean that there are none.
  void finish(const scan::Tally& tally, const std::vector<std::string>& problems = {}) const {
    if (is_json_) {
      json::Array listed;
      for (const std::string& problem : problems) listed.add(problem);
      terminal_.out << (has_begun_ ? "" : "{\"hits\":[") << "],\"scanned\":" << to_json(tally).str()
                    << ",\"problems\":" << listed.str() << "}\n";
      return;
    }
    note(terminal_,
         fmt::format("{}{} in {} ({}).", problems.empty() ? "" : "The scan is incomplete. So far: ",
                     count_of(tally.hits, "suspect passage"),
                     count_of(tally.texts, "untrusted turn"), size_in_words(tally.bytes)));
  }

 private:
  const Terminal& terminal_;
  bool is_json_;
  bool has_begun_ = false;
};

// A folder stands for the JSON and JSON Lines files under it.
Result<std::vector<std::string>> transcripts_named(const Arguments& arguments) {
  std::vector<std::string> files;
  for (const std::string& named : arguments.all("FILE")) {
    if (!fs::is_directory(named)) {
      files.push_back(named);
      continue;
    }
    const std::ptrdiff_t first = std::ssize(files);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(named)) {
      const std::string ending = text::lower(entry.path().extension().string());
      if (entry.is_regular_file() &&
          (ending == ".json" || ending == ".jsonl" || ending == ".ndjson")) {
        files.push_back(entry.path().string());
      }
    }
    if (std::ssize(files) == first) {
      return fail(ErrorKind::not_found, named + " holds no .json, .jsonl or .ndjson file");
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

// Returns what was wrong with the file.
std::vector<std::string> scan_file(const std::string& name, const policy::Policy& policy,
                                   Scanner& scanner, Progress& progress) {
  std::vector<char> buffer(std::size_t{1} << 18U);
  std::ifstream input;
  input.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
  input.open(name == "-" ? "/dev/stdin" : name, std::ios::binary);
  if (!input) return {fmt::format("{}: {}", name, std::generic_category().message(errno))};
  const std::string size =
      name != "-" && fs::is_regular_file(name) ? " of " + size_in_words(fs::file_size(name)) : "";
  auto report = scan::scan_transcript(input, name, policy, scanner, [&](std::size_t done) {
    progress.report([&] {
      return fmt::format("{}: {}{} read, {} found", name, size_in_words(done), size,
                         scanner.tally().hits);
    });
  });
  return std::move(report.problems);
}

Result<> scan_files(const Arguments& arguments, const Terminal& terminal, scan::Filter filter) {
  const auto setup = setup_to_serve(arguments);
  if (!setup) return fail(setup.error());
  const policy::Policy& policy = setup->settings.policy;
  const auto secrets = language::SecretScanner::create(policy.secrets);
  if (!secrets) return fail(secrets.error());
  const auto files = transcripts_named(arguments);
  if (!files) return fail(files.error());

  HitPrinter printer(arguments, terminal);
  Progress progress(terminal);
  Scanner scanner(std::move(filter), *secrets, [&](const auto& hit) { printer.print(hit); });
  std::vector<std::string> problems;
  for (const std::string& file : *files) {
    std::ranges::move(scan_file(file, policy, scanner, progress), std::back_inserter(problems));
  }
  printer.finish(scanner.tally(), problems);
  if (problems.empty()) return {};
  return fail(ErrorKind::invalid, fmt::to_string(fmt::join(problems, "\n")));
}

Result<> scan(const Arguments& arguments, const Terminal& terminal) {
  auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  if (arguments.has("FILE")) return scan_files(arguments, terminal, std::move(*filter));
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());

  HitPrinter printer(arguments, terminal);
  Progress progress(terminal);
  Scanner scanner(std::move(*filter), (*core)->secrets(),
                  [&](const auto& hit) { printer.print(hit); });
  std::size_t conversations = 0;
  const auto scanned =
      scan::scan_ledger((*core)->store().database(), (*core)->ledger(), scanner, std::nullopt, [&] {
        ++conversations;
        progress.report([&] {
          return fmt::format("{} read, {} found", count_of(conversations, "conversation"),
                             scanner.tally().hits);
        });
        return true;
      });
  if (!scanned) return fail(scanned.error());
  printer.finish(scanner.tally());
  if (scanner.tally().hits > 0 && !arguments.has("--json")) {
    note(terminal, "See what one has touched with `seamline trace trn_…`.");
  }
  return {};
}

}  // namespace

Commands scan_commands() {
  return {{
      .name = "scan",
      .summary = "Find orders that lie dormant in untrusted turns",
      .details = "Reads the ledger, or transcripts that never passed through Seamline. It goes by "
                 "wording, in English and Chinese, so finding nothing proves nothing.",
      .options = with_bounds(
          {{.name = "FILE",
            .help = "a log, a chat export or a coding session, or a folder of them; - reads "
                    "standard input",
            .repeats = true,
            .optional = true},
           {"--origin", "LABEL",
            "only this origin, or those under it, such as tool or retrieval:web"},
           {"--tool", "NAME", "only this tool's results"},
           {"--conversation", "ID", "only this conversation; your own id for it needs --user"},
           json_option()}),
      .examples = {"seamline scan --since 7d", "seamline scan --tool get_ticket --user ann --json",
                   "seamline scan logs/2026-01.jsonl", "seamline scan ~/.claude/projects"},
      .run = scan,
  }};
}

}  // namespace seamline::cli
