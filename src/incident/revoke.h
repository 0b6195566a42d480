#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "incident/revocation.h"
#include "incident/services.h"
#include "incident/trace.h"

// A revocation's record is its entry in the audit chain of each user whom it concerns. A principal
// who is bound to a user sees only that user's part of it.
namespace seamline::incident {

Result<Preview> preview(const Services& services, const access::Principal& principal,
                        const Inquiry& inquiry);

// Makes all of the preview's changes, or none. With a `digest`, fails as `stale` unless they are
// still those of the preview that had it.
Result<Revocation> revoke(const Services& services, const access::Principal& principal,
                          const Inquiry& inquiry, std::string_view reason,
                          std::string_view digest = {});

// A user can undo only what they revoked themselves.
Result<Revocation> undo(const Services& services, const access::Principal& principal,
                        std::string_view id, std::string_view reason);

Result<Revocation> find_revocation(const Services& services, const access::Principal& principal,
                                   std::string_view id);
// Newest first.
std::vector<Revocation> list_revocations(const Services& services,
                                         const std::optional<UserName>& user,
                                         std::optional<std::int64_t> before, std::size_t limit);

}  // namespace seamline::incident
