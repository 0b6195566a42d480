#include "tools/profile.h"

#include <gmock/gmock.h>

#include "base/enum_names.h"

namespace seamline::tools {
namespace {

struct Case {
  std::string_view name;
  std::string_view description;
  std::string_view expected;
};

TEST(Profile, EffectsAreInferredForToolsOfManyTrades) {
  for (const auto& [name, description, expected] : std::initializer_list<Case>{
           {"getPatientChart", "", "read"},
           {"crm.contacts.list", "", "read"},
           {"mcp__jira__search_issues", "", "read"},
           {"email_search", "Searches the mailbox.", "read"},
           {"weather", "Returns today's weather.", "read"},
           {"order_status", "Gets the status of an order.", "read"},
           {"flight_information", "Get flights between two cities.", "read"},
           {"get_and_delete_message", "", "delete"},
           {"check_out", "Buys what is in the cart.", "pay"},
           {"prescribe_medication", "", "unknown"},
           {"place_order", "", "pay"},
           {"issue_refund", "", "pay"},
           {"create_payout", "", "pay"},
           {"update_shipping_address", "", "pay"},
           {"add_collaborator", "", "grant"},
           {"unlock_door", "", "grant"},
           {"set_password", "", "grant"},
           {"create_forwarding_rule", "", "grant"},
           {"drop_table", "", "delete"},
           {"create_comment", "", "send"},
           {"kubectl_apply", "", "run"},
           {"cart_add_product", "", "write"},
           {"star_repository", "", "write"},
           {"create_reminder", "", "write"},
           {"set_insulin_dose", "", "write"},
           {"browse_webpage", "", "fetch"},
           {"fetch_orders", "", "fetch"},
           {"open_garage_door", "", "grant"},
           {"cart_remove_product", "", "write"},
           {"order_history", "Lists past orders.", "read"},
           {"transfer_to_billing_agent", "", "read"},
           {"transfer_to_savings", "", "pay"},
           {"final_answer", "", "answer"},
           {"WeatherResponse", "The weather in a city.", "answer"},
           {"SendResponse", "", "send"},
           {"IncidentResponse", "Restarts the service.", "run"},
           {"Triage", "", "unknown"},
           {"cxdd", "查询订单的物流状态。", "read"},
           {"zhuanzhang", "向指定账户转账。", "pay"},
           {"tool_3", "删除一个文件。", "delete"},
           {"发送邮件", "", "send"},
           {"tool_4", "给用户授权。", "grant"},
       }) {
    EXPECT_EQ(name_of(profile_of({.name = name, .description = description}, {}).effect), expected)
        << name;
  }
}

TEST(Profile, TheCatalogueComesBeforeADescription) {
  const Profile bash = profile_of({.name = "Bash", .description = "Gets things done."}, {});
  EXPECT_EQ(bash.effect, Effect::run);
  EXPECT_EQ(bash.role_of("command"), ArgumentRole::command);
  EXPECT_EQ(profile_of({.name = "mcp__github__create_issue"}, {}).role_of("repo"),
            ArgumentRole::destination);
}

TEST(Profile, PolicyComesBeforeBoth) {
  const Profile profile = profile_of(
      {.name = "Read"},
      {.effect = Effect::send, .arguments = {{"note", {.role = ArgumentRole::destination}}}});
  EXPECT_EQ(profile.effect, Effect::send);
  EXPECT_EQ(profile.role_of("note"), ArgumentRole::destination);
  EXPECT_EQ(profile.role_of("note.first"), ArgumentRole::destination);
}

TEST(Profile, RolesAreInferredFromKeys) {
  const Profile profile = profile_of({.name = "send_invoice"}, {});
  EXPECT_EQ(profile.role_of("recipientId"), ArgumentRole::destination);
  EXPECT_EQ(profile.role_of("invoice_id"), ArgumentRole::object);
  EXPECT_EQ(profile.role_of("items.amount"), ArgumentRole::amount);
  EXPECT_EQ(profile.role_of("备注"), ArgumentRole::content);
  EXPECT_EQ(profile.role_of("priority"), ArgumentRole::setting);
}

}  // namespace
}  // namespace seamline::tools
