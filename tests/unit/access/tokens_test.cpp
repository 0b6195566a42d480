#include "access/tokens.h"

#include "support/bit_flips.h"
#include "test_access.h"

namespace seamline::access {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct TokensTest : ::testing::Test, TestAccess {
  IssuedToken issue(const TokenRequest& request = {}) {
    return tokens.create(request, admin).value();
  }

  void revoke(const IssuedToken& issued) {
    ASSERT_TRUE(tokens.revoke(issued.token.principal.token, admin));
  }

  std::string refusal_of(const IssuedToken& issued) const {
    const auto principal = tokens.authenticate(issued.secret);
    return principal ? "accepted" : principal.error().message;
  }

  const Principal admin{Role::admin};
};

TEST_F(TokensTest, ASecretGivesItsRoleAndUser) {
  const IssuedToken issued = issue({.role = Role::user, .user = ann});
  const Principal principal = tokens.authenticate(issued.secret).value();
  EXPECT_EQ(principal.role, Role::user);
  EXPECT_EQ(principal.user, ann);
  EXPECT_EQ(principal.token, issued.token.principal.token);
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(TokensTest, ASignOutCodeOnlyEndsItsOwnToken) {
  const IssuedToken own = issue();
  const IssuedToken other = issue();
  const std::string code = tokens.sign_out_code(own.token.principal.token);
  EXPECT_FALSE(tokens.authenticate(code));
  EXPECT_FALSE(tokens.sign_out(other.token.principal.token.str() + code.substr(code.find('.'))));
  EXPECT_TRUE(tokens.sign_out(code));
  EXPECT_THAT(refusal_of(own), HasSubstr("revoked"));
  EXPECT_EQ(refusal_of(other), "accepted");
}

TEST_F(TokensTest, ALabelNamesAnAdminButNeverAUser) {
  const auto label_of = [&](const TokenRequest& request) {
    return tokens.authenticate(issue(request).secret)->label();
  };
  EXPECT_TRUE(label_of({.role = Role::admin, .label = "Dana"}).starts_with("admin Dana (tok_"));
  EXPECT_TRUE(label_of({Role::user, ann, "bob"}).starts_with("user ann (tok_"));
}

TEST_F(TokensTest, TheSecretIsNotStored) {
  const IssuedToken issued = issue();
  EXPECT_TRUE(is_on_disk(issued.token.principal.token.str()));
  EXPECT_FALSE(is_on_disk(issued.secret));
}

TEST_F(TokensTest, NoOtherSecretPasses) {
  for (const std::string& flipped : testing::bit_flips(issue().secret)) {
    EXPECT_EQ(failure_of(tokens.authenticate(flipped)), ErrorKind::unauthenticated);
  }
  EXPECT_FALSE(tokens.authenticate(""));
}

TEST_F(TokensTest, RefusesARequestThatMakesNoSense) {
  for (const TokenRequest& request :
       {TokenRequest{.role = Role::user}, TokenRequest{.role = Role::admin, .user = ann},
        TokenRequest{.role = Role::operator_, .user = ann}, TokenRequest{.label = "two\nlines"}}) {
    EXPECT_EQ(failure_of(tokens.create(request, admin)), ErrorKind::invalid);
  }
  EXPECT_THAT(tokens.list(), IsEmpty());
}

TEST_F(TokensTest, ATokenExpires) {
  const IssuedToken issued = issue({.lifetime = 60s});
  now += 59s;
  EXPECT_EQ(refusal_of(issued), "accepted");
  now += 1s;
  EXPECT_THAT(refusal_of(issued), HasSubstr("has expired"));
}

TEST_F(TokensTest, RevokingEndsOneToken) {
  const IssuedToken revoked = issue();
  now += 1s;
  const IssuedToken kept = issue();
  revoke(revoked);
  EXPECT_THAT(refusal_of(revoked), HasSubstr("was revoked"));
  EXPECT_EQ(refusal_of(kept), "accepted");
  EXPECT_TRUE(tokens.list().at(0).revoked);
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(TokensTest, AnUnknownIdIsQuotedSafely) {
  const Result<> revoked = tokens.revoke(TokenId("tok\x1b"), admin);
  ASSERT_EQ(failure_of(revoked), ErrorKind::not_found);
  EXPECT_THAT(revoked.error().message, HasSubstr("tok\\u{001b}"));
}

TEST_F(TokensTest, ATokenOutlivesARotation) {
  const IssuedToken issued = issue();
  store->keys().rotate().value();
  EXPECT_EQ(refusal_of(issued), "accepted");
}

TEST_F(TokensTest, AnEditedRoleIsNeverUsed) {
  const IssuedToken edited = issue({.role = Role::agent});
  tamper("UPDATE tokens SET body = CAST(replace(CAST(body AS TEXT), 'agent', 'admin') AS BLOB)");
  EXPECT_THAT(refusal_of(edited), HasSubstr("is not known"));
  EXPECT_EQ(refusal_of(issue()), "accepted");
  EXPECT_THAT(problems(), one_problem("was edited"));
}

TEST_F(TokensTest, ASecretCannotBeMovedToAnotherRow) {
  issue({.role = Role::admin});
  const IssuedToken guest = issue({.role = Role::guest, .user = ann});
  tamper(
      "UPDATE OR REPLACE tokens SET hash = (SELECT hash FROM tokens WHERE owner <> 'system') "
      "WHERE owner = 'system'");
  EXPECT_THAT(refusal_of(guest), HasSubstr("is not known"));
}

TEST_F(TokensTest, PuttingARowBackDoesNotUndoARevocation) {
  const IssuedToken issued = issue();
  undo_behind_its_back("tokens", [&] { revoke(issued); });
  EXPECT_NE(refusal_of(issued), "accepted");
  EXPECT_THAT(tokens.list(), IsEmpty());
  EXPECT_THAT(problems(), one_problem("not in the state"));
}

TEST_F(TokensTest, ADeletedRowIsFound) {
  issue();
  tamper("DELETE FROM tokens");
  EXPECT_THAT(problems(), one_problem("was removed"));
}

}  // namespace
}  // namespace seamline::access
