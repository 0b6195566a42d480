#include "access/sign_in_queries.h"

namespace seamline::access::queries {

void save(store::Transaction& transaction, const LinkRow& row) {
  transaction.execute(
      "INSERT INTO sign_in_links (hash, id, owner, expires_at, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6)",
      {row.hash, row.id, row.owner, row.expires_at, store::Blob{row.sealed.body},
       row.sealed.anchor});
}

std::optional<LinkRow> link_by_hash(store::Reader& reader, std::string_view hash) {
  std::optional<LinkRow> found;
  reader.query("SELECT id, owner, expires_at, body, anchor FROM sign_in_links WHERE hash = $1",
               {hash}, [&](const store::Row& row) {
                 const auto text = [&](int column) { return std::string(row.bytes(column)); };
                 found = LinkRow{std::string(hash), text(0), Owner(row.bytes(1)),
                                 from_millis(row.integer(2)), store::Sealed{text(3), text(4)}};
               });
  return found;
}

bool delete_link(store::Transaction& transaction, std::string_view hash) {
  return transaction.execute("DELETE FROM sign_in_links WHERE hash = $1", {hash}) > 0;
}

void delete_expired_links(store::Transaction& transaction, Time now) {
  transaction.execute("DELETE FROM sign_in_links WHERE expires_at <= $1", {now});
}

}  // namespace seamline::access::queries
