#include "demo/stage.h"

#include <fmt/core.h>

#include "access/sign_in.h"

namespace seamline::demo {
namespace {

constexpr std::string_view kUser = "ann";

policy::Policy stage_policy() {
  policy::Policy policy;
  // The agent has a memory tool of its own, so extraction would propose each change a second time.
  policy.memory.extract = false;
  policy::ToolRule& saving = policy.tools["save_memory"];
  saving.origin = policy::Origin(policy::Origin::Kind::first_party_tool, "save_memory");
  saving.trusted = true;
  return policy;
}

}  // namespace

Stage::Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

Stage::Stage(const Script& script)
    : model_(script),
      folder_{std::filesystem::temp_directory_path() / random_id("seamline-demo")},
      core_(must(guard::Core::open(folder_.path, stage_policy()))),
      node_(must(server::Node::start(
          *core_, {.listen = "127.0.0.1:0", .upstream_url = url_of(model_.port(), "/v1")}))) {}

Endpoint Stage::provider() const {
  return {model_.port(), "/v1"};
}

Endpoint Stage::gateway(std::string_view conversation) {
  return {node_->port(),
          "/v1",
          {{"X-Seamline-Token", token(access::Role::agent)},
           {"X-Seamline-Conversation", std::string(conversation)}}};
}

Endpoint Stage::api_as(access::Role role) {
  return {node_->port(), "/api/v1", {{"Authorization", "Bearer " + token(role)}}};
}

std::string Stage::sign_in_link(access::Role role) {
  const bool is_ann = role == access::Role::user;
  const UserName user(is_ann ? kUser : "");
  // A browser keeps one session for each origin, so two names let both stay signed in.
  const std::string panel =
      fmt::format("http://{}:{}", is_ann ? "127.0.0.1" : "localhost", node_->port());
  access::SignIn sign_in(core_->store(), core_->log(), core_->tokens());
  return must(sign_in.create_link(role, user, {access::Role::admin})).url(panel);
}

std::string Stage::token(access::Role role) {
  std::string& secret = tokens_[role];
  if (secret.empty()) {
    secret = must(core_->tokens().create({role, UserName(kUser)}, {access::Role::admin})).secret;
  }
  return secret;
}

}  // namespace seamline::demo
