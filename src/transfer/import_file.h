#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "memory/entry.h"

namespace seamline::transfer {

enum class ImportFormat : std::uint8_t { seamline, mcp_memory, mem0, markdown };
constexpr auto names_of(ImportFormat /*unused*/) {
  return std::to_array<std::string_view>({"seamline", "mcp_memory", "mem0", "markdown"});
}

inline constexpr std::size_t kMaxImportItems = 200'000;

// A memory as a file gives it.
struct ImportItem {
  std::size_t line = 0;
  memory::Value value;
  std::size_t fact_at = 0;  // In the value, after the entity or the headings that lead it.
  std::string subject;      // The entity, if any.
  std::string name_space{memory::kDefaultNamespace};
  std::string key;
  // What another store holds, a model wrote in conversations that nobody here saw.
  memory::Trust trust = memory::Trust::tainted;
  std::string user;
  std::string subgroup;  // Tells people apart, where it differs under one user.
  std::string session;
  MemoryId id;
  std::optional<std::int64_t> version;
  std::optional<Time> written_at;
  std::optional<Time> expires_at;  // Time::max() if the file says never.
  std::optional<bool> always_recalled;
  bool is_deleted = false;
  bool is_retired = false;  // The other store no longer uses it.
};

// Something that the user should know before they apply an import.
struct ImportNote {
  std::string code;  // For programs.
  std::string text;
};

struct ImportFile {
  ImportFormat format = ImportFormat::seamline;
  std::vector<ImportItem> items;
  std::vector<ImportNote> notes;
};

// Reads an export of Seamline or mem0, the reference MCP memory server's file, or Markdown. A file
// with several users' memories is refused, unless `from_user` picks one. `extension`, such as
// ".md", is that of the file's name, if it has one.
Result<ImportFile> read_import_file(std::string_view bytes, std::string_view from_user,
                                    std::string_view extension = "");

}  // namespace seamline::transfer
