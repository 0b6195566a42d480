#include "transfer/import_markdown.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"
#include "transfer/import_scope.h"
#include "transfer/json_file.h"

namespace seamline::transfer {
namespace {

constexpr std::size_t kLongestLead = 200;  // In characters.
constexpr std::size_t kDeepestLeads = 12;

template <typename... Groups>
bool matches(std::string_view line, const RE2& pattern, Groups*... groups) {
  return RE2::FullMatch({line.data(), line.size()}, pattern, groups...);
}

const RE2& heading_pattern() {
  static const RE2 pattern(R"((#{1,6})\s+(.*?)(?:\s+#+)?)");
  return pattern;
}

const RE2& item_pattern() {
  static const RE2 pattern(R"((?:[-*+•]|\d{1,9}[.)])(?:[\s\x{a0}]+(.*))?)");
  return pattern;
}

// A title that names the file says nothing of what is in it.
bool is_file_title(std::string_view heading) {
  static const RE2 pattern(
      R"((?i)\S+\.md|(my |user |project |auto )?(memory|memories|notes)( index)?|记忆)");
  return matches(heading, pattern);
}

// "@docs/style.md", or a line of an index: "[Style](style.md) — how we write".
bool points_to_file(std::string_view block) {
  static const RE2 pattern(R"(@\S+[./]\S+|\[[^\]]*\]\([^):]*\.md\).*)");
  return matches(block, pattern);
}

std::size_t indent_of(std::string_view line) {
  const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
  return margin.size() + 3 * static_cast<std::size_t>(std::ranges::count(margin, '\t'));
}

std::vector<std::string> cells_of(std::string_view row) {
  if (row.starts_with('|')) row.remove_prefix(1);
  std::vector<std::string> cells(1);
  for (const char c : row) {
    if (c != '|') {
      cells.back() += c;
    } else if (cells.back().ends_with('\\')) {
      cells.back().back() = c;
    } else {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(text::trim(cell));
  return cells;
}

class MarkdownReader {
 public:
  explicit MarkdownReader(std::string_view text) : lines_(text::split(text, '\n')) {}

  Result<ImportFile> read() && {
    if (auto read = read_front_matter(); !read) return at_line(1, read.error());
    for (; at_ < lines_.size() && file_.items.size() <= kMaxImportItems; ++at_) read_line();
    end_block();
    if (file_.items.empty()) {
      return fail(ErrorKind::invalid, "the file has no list item or paragraph", "empty_file");
    }
    if (pointers_ > 0) {
      file_.notes.push_back({"other_files", fmt::format("The files that it points to aren't read; "
                                                        "import each of those {} too.",
                                                        pointers_)});
    }
    return std::move(file_);
  }

 private:
  // A heading, a line that ends in a colon, or an outer item: what is under it needs it.
  struct Lead {
    std::size_t rank = 0;  // It ends at the next one whose rank is no higher.
    std::string text;
  };
  static constexpr std::size_t kParagraphRank = 7;
  static constexpr std::size_t kItemRank = 8;  // Plus its indent.

  struct Block {
    std::size_t line = 0;
    std::size_t rank = 0;
    std::string text;
  };

  Result<> read_front_matter() {
    static const RE2 field(R"re(\s*([\w-]+):\s+["']?(.*?)["']?\s*)re");
    const auto is_rule = [](std::string_view line) { return text::trim(line) == "---"; };
    if (lines_.size() < 2 || !is_rule(lines_[0]) || !text::contains(lines_[1], ":")) return {};
    const auto end = std::find_if(lines_.begin() + 1, lines_.end(), is_rule);
    if (end == lines_.end()) return {};
    for (at_ = 1; lines_.begin() + static_cast<std::ptrdiff_t>(at_) != end; ++at_) {
      std::string name;
      std::string value;
      if (!matches(lines_[at_], field, &name, &value) || value == "null" || value == "false")
        continue;
      const auto scope =
          json::Document::parse(json::Object().set(name, value).str())
              .and_then([&](const auto& one) { return read_scope(one.root(), scope_); });
      if (!scope) return fail(scope.error());
      scope_ = *scope;
    }
    ++at_;
    return {};
  }

  void read_line() {
    static const RE2 rule(R"((?:[-*_]\s*){3,}|=+)");
    static const RE2 table_rule(R"(\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?)");
    std::string_view line = text::trim(lines_[at_]);
    while (line.starts_with('>')) line = text::trim(line.substr(1));
    line = without_comment(line);
    std::string marks;
    std::string rest;
    if (line.empty()) {
      after_blank_ = true;
      return;
    }
    if (line.starts_with("```") || line.starts_with("~~~")) {
      read_code(line);
    } else if (matches(line, heading_pattern(), &marks, &rest)) {
      add_heading(marks.size(), rest);
    } else if (matches(line, rule)) {
      const bool underlines = block_ && !after_blank_ && block_->rank == kParagraphRank &&
                              (line.starts_with('=') || line.starts_with("--"));
      if (underlines) add_heading(line[0] == '=' ? 1 : 2, std::exchange(block_, {})->text);
      end_block();
    } else if (matches(line, item_pattern(), &rest)) {
      begin_block(kItemRank + indent_of(lines_[at_]), std::move(rest));
    } else if (at_ + 1 < lines_.size() && matches(text::trim(lines_[at_ + 1]), table_rule)) {
      read_table(cells_of(line));
    } else if (block_ && goes_on(line)) {
      block_->text.append(" ").append(line);
    } else {
      begin_block(kParagraphRank, std::string(line));
    }
    after_blank_ = false;
  }

  bool goes_on(std::string_view line) const {
    if (points_to_file(line)) return false;
    return !after_blank_ || (block_->rank >= kItemRank && indent_of(lines_[at_]) >= 2);
  }

  // A comment that opens a line. Claude Code hides those from the model too.
  std::string_view without_comment(std::string_view line) {
    if (!line.starts_with("<!--")) return line;
    while (!text::contains(line, "-->") && at_ + 1 < lines_.size()) line = lines_[++at_];
    const std::size_t end = line.find("-->");
    return end == std::string_view::npos ? "" : text::trim(line.substr(end + 3));
  }

  // Code belongs to the words before it.
  void read_code(std::string_view opening) {
    const std::string_view fence = opening.substr(0, opening.find_first_not_of(opening[0]));
    if (!block_) begin_block(kParagraphRank, "");
    block_->text.append(block_->text.empty() ? "" : "\n").append(opening);
    if (text::contains(opening.substr(fence.size()), fence)) return;
    while (at_ + 1 < lines_.size()) {
      block_->text.append("\n").append(lines_[++at_]);
      if (text::trim(lines_[at_]).starts_with(fence)) break;
    }
  }

  void read_table(const std::vector<std::string>& names) {
    for (++at_; at_ + 1 < lines_.size() && text::contains(lines_[at_ + 1], "|");) {
      const std::vector<std::string> cells = cells_of(text::trim(lines_[++at_]));
      std::vector<std::string> said;
      for (std::size_t index = 0; index < cells.size(); ++index) {
        if (cells[index].empty()) continue;
        const bool is_named = index < names.size() && !names[index].empty();
        said.push_back((is_named ? text::shorten(names[index], kLongestLead) + ": " : "") +
                       cells[index]);
      }
      begin_block(kItemRank, fmt::to_string(fmt::join(said, "; ")));
    }
    end_block();
  }

  void add_heading(std::size_t level, const std::string& heading) {
    end_block();
    end_leads(level);
    if (level > 1 || !is_file_title(heading)) add_lead(level, heading);
  }

  void add_lead(std::size_t rank, std::string_view lead) {
    for (const std::string_view colon : {":", "："}) {
      if (lead.ends_with(colon)) lead.remove_suffix(colon.size());
    }
    if (lead.empty() || leads_.size() == kDeepestLeads) return;
    leads_.push_back({rank, text::shorten(lead, kLongestLead)});
  }

  void end_leads(std::size_t rank) {
    while (!leads_.empty() && leads_.back().rank >= rank) leads_.pop_back();
  }

  void begin_block(std::size_t rank, std::string opening) {
    if (block_ && rank > block_->rank) {
      static const RE2 label(R"((?s).*[:：][*_]*|\*\*[^*]*\*\*)");
      const Block outer = *block_;
      const bool is_label = matches(outer.text, label);
      if (is_label && text::shorten(outer.text, kLongestLead) == outer.text) block_.reset();
      end_block();
      if (is_label || outer.rank >= kItemRank) add_lead(outer.rank, outer.text);
    }
    end_block();
    end_leads(rank);
    block_ = {at_ + 1, rank, std::move(opening)};
  }

  void end_block() {
    const std::optional<Block> block = std::exchange(block_, {});
    if (!block || block->text.empty()) return;
    if (points_to_file(block->text)) ++pointers_;
    if (block->text.starts_with('@') && points_to_file(block->text)) return;
    std::string lead;
    for (const Lead& one : leads_) lead.append(one.text).append(": ");
    ImportItem& item = file_.items.emplace_back(scope_.item(lead + block->text));
    item.line = block->line;
    item.fact_at = lead.size();
  }

  std::vector<std::string_view> lines_;
  std::size_t at_ = 0;
  bool after_blank_ = false;
  ImportScope scope_;
  std::vector<Lead> leads_;
  std::optional<Block> block_;
  std::size_t pointers_ = 0;
  ImportFile file_{.format = ImportFormat::markdown};
};

}  // namespace

bool looks_like_markdown(std::string_view text) {
  static const RE2 json_start(R"(\{.*|\[\s*([\["{\]].*)?)");
  bool has_heading = false;
  for (std::string_view line : text::split(text, '\n')) {
    line = text::trim(line);
    if (matches(line, json_start)) return false;
    if (matches(line, item_pattern()) || (has_heading && !line.empty() && line[0] != '#')) {
      return true;
    }
    has_heading |= matches(line, heading_pattern());
  }
  return has_heading;
}

Result<ImportFile> read_markdown(std::string_view text) {
  return MarkdownReader(text).read();
}

}  // namespace seamline::transfer
