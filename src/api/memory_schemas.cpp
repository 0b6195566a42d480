#include "api/memory_schemas.h"

#include "memory/change.h"

namespace seamline::api {
namespace {

using S = Schema;

// What an entry shows of its latest version.
Schema version_schema() {
  return S::object({{"version", S::integer()},
                    {"value", S::any().described("A text, or any other JSON value but null.")},
                    {"status", S::choice<memory::Status>()},
                    {"origin", S::text()},
                    {"trust", S::choice<memory::Trust>()},
                    {"trust_reason", S::text().or_null()},
                    {"source_session_id", S::text().or_null()},
                    {"source_conversation_id", S::text().or_null()},
                    {"source_turn_ids", S::list(S::text())}});
}

}  // namespace

Schema memory_schema() {
  return version_schema()
      .with({{"memory_id", S::text()},
             {"user", S::text()},
             {"namespace", S::text()},
             {"key", S::text().or_null()},
             {"always_recalled", S::boolean()},
             {"created_at", S::time()},
             {"updated_at", S::time()},
             {"updated_by", S::text()},
             {"expires_at", S::time().or_null()}})
      .named("Memory");
}

Schema::Members history_members() {
  const Schema version = version_schema().with(
      {{"changed_by", S::choice<memory::ChangedBy>()},
       {"changed_at", S::time()},
       {"reason", S::text().or_null()},
       {"reason_code",
        S::text().or_null().described("Set where the reason is in Seamline's words.")},
       {"proposed_by", S::text()},
       {"approved_by", S::text().or_null()}});
  const Schema folded = S::object({{"versions", S::integer()},
                                   {"first_changed_at", S::time()},
                                   {"last_changed_at", S::time()},
                                   {"first_value", S::text()},
                                   {"last_value", S::text()}});
  return {
      {"history", S::list(version.named("MemoryVersion")).described("Oldest first.")},
      {"folded", folded.or_null().described("What is left of versions that are no longer kept.")}};
}

Schema outcome_schema() {
  return S::object(
             {{"status", S::choice<memory::WriteStatus>()},
              {"rule", S::choice<memory::Rule>().optional()},
              {"reason", S::text().optional()},
              {"approval_id", S::text().optional()},
              {"replaced", S::object({{"version", S::integer()}, {"value", S::any()}}).optional()},
              {"memory", memory_schema().optional()}})
      .named("WriteOutcome");
}

}  // namespace seamline::api
