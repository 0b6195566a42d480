#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "demo/endpoint.h"
#include "demo/model.h"
#include "guard/core.h"
#include "server/node.h"

namespace seamline::demo {

// What the stories are played on: Seamline, before the model, in a folder that it removes.
class Stage {
 public:
  explicit Stage(const Script& script);

  const ScriptedModel& model() const { return model_; }
  guard::Core& core() { return *core_; }

  Endpoint provider() const;
  Endpoint gateway(std::string_view conversation);
  Endpoint api_as(access::Role role);
  std::string sign_in_link(access::Role role);

 private:
  struct Folder {
    ~Folder();
    std::filesystem::path path;
  };

  std::string token(access::Role role);

  ScriptedModel model_;
  Folder folder_;
  std::unique_ptr<guard::Core> core_;
  std::unique_ptr<server::Node> node_;
  std::map<access::Role, std::string> tokens_;
};

}  // namespace seamline::demo
