#pragma once

#include <string>

#include "incident/revocation.h"
#include "incident/services.h"

namespace seamline::incident {

// Carries out the steps of one revocation, or takes them back, inside one transaction.
class Remedies {
 public:
  Remedies(const Services& services, store::Transaction& transaction,
           const access::Principal& principal, std::string revocation)
      : services_(services),
        transaction_(transaction),
        principal_(principal),
        revocation_(std::move(revocation)) {}

  // Fails if the item is no longer as it was found. The caller must then roll back.
  Result<> apply(const Step& step, std::int64_t clean_version);
  // Returns false, and changes nothing, if the item has changed since.
  bool undo(const Step& step);

 private:
  bool mark(const Step& step, bool is_revoked);
  Result<> change_memory(const Step& step, std::int64_t expected, std::int64_t to_version,
                         std::string reason, std::string code);
  bool set_withdrawn(const Step& step, bool withdrawn, std::string_view reason);
  std::string reason() const { return "revocation " + revocation_; }

  Services services_;
  store::Transaction& transaction_;
  const access::Principal& principal_;
  std::string revocation_;
};

}  // namespace seamline::incident
