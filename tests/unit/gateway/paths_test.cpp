#include "gateway/paths.h"

#include <gmock/gmock.h>

namespace seamline::gateway {
namespace {

TEST(Paths, FindTheOperationInEachForm) {
  for (const std::string_view root :
       {"/v1", "/openai", "/openai/v1", "/openai/deployments/g-4.1"}) {
    EXPECT_EQ(operation_of(std::string(root) + "/chat/completions"), "/chat/completions") << root;
  }
}

TEST(Paths, HaveNoOperationWhereAProviderCouldReadAnother) {
  for (const std::string_view path :
       {"/embeddings", "/v1", "/v1x/embeddings", "/openai/deployments/../embeddings",
        "/openai/deployments/a%2Fb/embeddings", "/openai/deployments//embeddings",
        "/openai/deployments/a;b/embeddings", "/openai/deployments/"}) {
    EXPECT_EQ(operation_of(path), "") << path;
  }
}

std::string joined_path(std::string_view base, std::string_view target) {
  const UpstreamPath path = upstream_path(base, target);
  return std::string(path.base).append(path.target);
}

TEST(Paths, KeepAzuresFormWhicheverUrlTheUpstreamHas) {
  for (const std::string_view base : {"", "/v1", "/openai", "/openai/v1"}) {
    EXPECT_EQ(joined_path(base, "/openai/responses?v=1"), "/openai/responses?v=1") << base;
  }
  EXPECT_EQ(joined_path("/team/openai/v1", "/openai/v1/models"), "/team/openai/v1/models");
  EXPECT_EQ(joined_path("/openai/v1", "/v1/responses"), "/openai/v1/responses");
}

}  // namespace
}  // namespace seamline::gateway
