#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "memory/entry.h"

namespace seamline::upkeep {

enum class ImportFormat : std::uint8_t { seamline, mcp_memory, mem0 };
constexpr auto names_of(ImportFormat /*unused*/) {
  return std::to_array<std::string_view>({"seamline", "mcp_memory", "mem0"});
}

inline constexpr std::size_t kMaxImportItems = 200'000;

// A memory as a file gives it.
struct ImportItem {
  std::size_t line = 0;
  memory::Value value;
  std::string name_space{memory::kDefaultNamespace};
  std::string key;
  // What another store holds, a model wrote in conversations that nobody here saw.
  memory::Trust trust = memory::Trust::tainted;
  std::string user;
  std::string session;
  MemoryId id;
  std::optional<std::int64_t> version;
  std::optional<Time> expires_at;  // Time::max() if the file says never.
  std::optional<bool> always_recalled;
  bool is_deleted = false;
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

// Reads an export of Seamline or mem0, or the reference MCP memory server's file. A file with
// several users' memories is refused, unless `from_user` picks one.
Result<ImportFile> read_import_file(std::string_view bytes, std::string_view from_user);

}  // namespace seamline::upkeep
