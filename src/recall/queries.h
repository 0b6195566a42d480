#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/database.h"

namespace seamline::recall::queries {

// The states of a row that has no embedding. One that has is named after its model.
inline constexpr std::string_view kGone = "gone";
inline constexpr std::string_view kWordsOnly = "words";

struct IndexState {
  std::string epoch;
  std::int64_t revision = 0;
};
// Nothing if the user has never had a memory.
std::optional<IndexState> index_state(store::Reader& reader, const Owner& owner);

struct IndexRow {
  MemoryId memory;
  Owner owner;
  std::int64_t sequence = 0;
  std::int64_t revision = 0;
  std::string state;
  std::string body;
};
// Both give the row its owner's next revision.
void save(store::Transaction& transaction, const IndexRow& row, Time now);
void set_embedding(store::Transaction& transaction, const IndexRow& row);

std::int64_t revision_of(store::Reader& reader, const Owner& owner, const MemoryId& memory);
void each_index_row(store::Reader& reader, const Owner& owner, std::int64_t after_revision,
                    const std::function<void(const IndexRow&)>& visit);
// An empty owner matches all.
std::vector<IndexRow> unembedded(store::Reader& reader, const Owner& owner, std::size_t limit);
void drop_other_embeddings(store::Transaction& transaction, std::string_view model);

void touch(store::Transaction& transaction, const MemoryId& memory, Time time);
// The latest first, and the earliest first.
std::vector<MemoryId> last_touched(store::Reader& reader, const Owner& owner, std::size_t limit);
std::vector<MemoryId> touched_before(store::Reader& reader, const Owner& owner, Time time,
                                     std::size_t limit, std::size_t skip);

}  // namespace seamline::recall::queries
