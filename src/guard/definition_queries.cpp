#include "guard/definition_queries.h"

namespace seamline::guard::queries {

bool has_definition(store::Reader& reader, std::string_view hash) {
  return reader.integer("SELECT count(*) FROM tool_definitions WHERE hash = $1", {hash}) > 0;
}

std::vector<DefinitionRow> definitions_of(store::Reader& reader, std::string_view tool) {
  std::vector<DefinitionRow> rows;
  reader.query(
      "SELECT hash, tool, version, owner, body, anchor FROM tool_definitions WHERE tool = $1 "
      "ORDER BY version DESC",
      {tool}, [&](const store::Row& row) {
        const auto text = [&](int column) { return std::string(row.bytes(column)); };
        rows.push_back({text(0), text(1), row.integer(2), Owner(row.bytes(3)), {text(4), text(5)}});
      });
  return rows;
}

bool insert(store::Transaction& transaction, const DefinitionRow& row) {
  return transaction.execute(
             "INSERT INTO tool_definitions (hash, tool, version, owner, body, anchor) "
             "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (hash) DO NOTHING",
             {row.hash, row.tool, row.version, row.owner, store::Blob{row.sealed.body},
              row.sealed.anchor}) == 1;
}

void remove_definitions_before(store::Transaction& transaction, std::string_view tool,
                               std::int64_t version) {
  transaction.enqueue("DELETE FROM tool_definitions WHERE tool = $1 AND version < $2",
                      {tool, version});
}

}  // namespace seamline::guard::queries
