// Times sealing and verifying a 2 KB message against a bare HMAC-SHA256 of its text, and prints the
// medians in nanoseconds. The HMAC reuses one keyed context, which is OpenSSL's quickest way.

#include <fmt/core.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <seamline/seamline.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

using seamline::Conversation;
using seamline::Message;
using seamline::Role;

constexpr std::size_t kTextBytes = 2048;
constexpr std::size_t kMessages = 100;
constexpr std::size_t kRounds = 1001;

class BareHmac {
 public:
  explicit BareHmac(const std::string& key) {
    std::string digest = "SHA256";
    const std::array parameters{
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    require(EVP_MAC_init(context_.get(), bytes_of(key), key.size(), parameters.data()));
  }

  void sign(const std::string& text) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> tag{};
    std::size_t size = 0;
    require(EVP_MAC_init(context_.get(), nullptr, 0, nullptr));
    require(EVP_MAC_update(context_.get(), bytes_of(text), text.size()));
    require(EVP_MAC_final(context_.get(), tag.data(), &size, tag.size()));
  }

 private:
  static const unsigned char* bytes_of(const std::string& text) {
    return reinterpret_cast<const unsigned char*>(text.data());
  }
  static void require(int status) {
    if (status != 1) throw std::runtime_error("OpenSSL failed");
  }

  std::unique_ptr<EVP_MAC, void (*)(EVP_MAC*)> hmac_{EVP_MAC_fetch(nullptr, "HMAC", nullptr),
                                                     EVP_MAC_free};
  std::unique_ptr<EVP_MAC_CTX, void (*)(EVP_MAC_CTX*)> context_{EVP_MAC_CTX_new(hmac_.get()),
                                                                EVP_MAC_CTX_free};
};

// A clean conversation is the costlier one to seal, since each message must be looked at for taint.
std::vector<Message> make_messages() {
  std::vector<Message> messages;
  for (std::size_t index = 0; index < kMessages; ++index) {
    std::string text;
    while (text.size() < kTextBytes) text += fmt::format("Parcel {} left the depot. ", index);
    text.resize(kTextBytes);
    messages.push_back({index % 2 == 0 ? Role::user : Role::assistant, text});
  }
  return messages;
}

double nanoseconds_each(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  return took.count() / kMessages;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

int main() {
  const std::string key = seamline::Guard::generate_key();
  const seamline::Guard guard({key});
  BareHmac bare(key);
  std::vector<double> hmac;
  std::vector<double> seal;
  std::vector<double> verify;
  for (std::size_t round = 0; round < kRounds; ++round) {
    std::vector<Message> messages = make_messages();
    hmac.push_back(nanoseconds_each([&] {
      for (const Message& message : messages) bare.sign(message.text);
    }));
    Conversation chat(guard, "ann", "chat-1");
    seal.push_back(nanoseconds_each([&] {
      for (Message& message : messages) chat.add(std::move(message));
    }));
    messages = chat.messages();
    verify.push_back(nanoseconds_each([&] {
      if (!Conversation(guard, "ann", "chat-1", std::move(messages)).findings().empty()) {
        throw std::runtime_error("an intact history didn't verify");
      }
    }));
  }
  fmt::print("{{\"hmac_ns\": {:.0f}, \"seal_ns\": {:.0f}, \"verify_ns\": {:.0f}}}\n", median(hmac),
             median(seal), median(verify));
}
