#pragma once

#include "audit/verifier.h"
#include "store/codec.h"

namespace seamline::ledger {

// Reports each conversation and turn that was edited or removed.
void check_rows(const store::Codec& codec, store::Reader& reader, audit::Verifier& verifier);

}  // namespace seamline::ledger
