#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "transfer/services.h"

// Memories and the audit log as files. Nothing here checks who is asking.
namespace seamline::transfer {

enum class MemoryFormat : std::uint8_t { json, jsonl };
constexpr auto names_of(MemoryFormat /*unused*/) {
  return std::to_array<std::string_view>({"json", "jsonl"});
}

// The active memories in a snapshot, named as for find_snapshot, or now if that is empty.
Result<std::string> export_memories(const Services& services, const UserName& user,
                                    MemoryFormat format, std::string_view snapshot);

enum class AuditFormat : std::uint8_t { csv, jsonl };
constexpr auto names_of(AuditFormat /*unused*/) {
  return std::to_array<std::string_view>({"csv", "jsonl"});
}

inline constexpr std::size_t kMaxAuditExportBytes = std::size_t{256} << 20;

// Oldest first. The query's limit doesn't apply.
Result<std::string> export_audit(const Services& services, const audit::Query& query,
                                 AuditFormat format);

json::Object to_json(const audit::Record& record);

}  // namespace seamline::transfer
