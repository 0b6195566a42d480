#include "guard/spending.h"

#include <fmt/format.h>

#include <cmath>

#include "action/owner_rules.h"

namespace seamline::guard {

constexpr std::string_view kSpendAction = "call.spend";

void limit_spending(Core& core, store::Reader& reader, const UserName& user,
                    action::Verdict& verdict) {
  action::limit_spending(verdict, [&](const action::Spending& spending) {
    double sum = 0;
    const audit::Query query{.user = user,
                             .action = std::string(kSpendAction),
                             .since = core.store().now() - std::chrono::days(1)};
    core.log().scan(reader, query, [&](const audit::Record& record) {
      const auto details = json::Document::parse(record.details);
      // An entry that was edited could hide any amount.
      if (!record.intact || !details) {
        sum = HUGE_VAL;
      } else if ((*details)["tool"].text() == spending.tool &&
                 (*details)["argument"].text() == spending.argument) {
        sum += action::size_of((*details)["amount"].raw()).value_or(HUGE_VAL);
      }
      return sum <= spending.ceiling;
    });
    return sum;
  });
}

void record_spending(Core& core, store::Transaction& transaction,
                     const ledger::Header& conversation, const access::Principal& principal,
                     const action::Verdict& verdict) {
  for (const action::Spending& spending : verdict.spendings) {
    core.log().append(transaction,
                      {.user = conversation.user,
                       .action = std::string(kSpendAction),
                       .subject = conversation.id.str(),
                       .outcome = "counted",
                       .changed_by = principal.label(),
                       .details = json::Object()
                                      .set("tool", spending.tool)
                                      .set("argument", spending.argument)
                                      .set("amount", json::Raw{fmt::to_string(spending.amount)})});
  }
}

}  // namespace seamline::guard
