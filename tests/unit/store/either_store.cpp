#include "either_store.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "store/placement.h"
#include "store/postgres_connection.h"

namespace seamline::store {
namespace {

int free_port() {
  const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket, generic, size) != 0 || ::getsockname(socket, generic, &size) != 0) {
    throw std::runtime_error("no port is free");
  }
  ::close(socket);
  return ntohs(address.sin_port);
}

class PostgresServer {
 public:
  PostgresServer() {
    std::string script =
        std::filesystem::path(__FILE__).parent_path() / "../../support/run-postgres";
    std::string folder = folder_.path();
    std::string port = std::to_string(free_port());
    std::string password = random_id("password");
    url = fmt::format("postgresql://seamline:{}@127.0.0.1:{}/postgres", password, port);
    const std::array<char*, 5> arguments{script.data(), folder.data(), port.data(),
                                         password.data()};
    if (::posix_spawn(&process_, script.c_str(), nullptr, nullptr, arguments.data(), environ) !=
        0) {
      throw std::runtime_error("cannot run " + script);
    }
    while (!answers()) {
      if (::waitpid(process_, nullptr, WNOHANG) != 0) {
        throw std::runtime_error("PostgreSQL did not start");
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
  ~PostgresServer() {
    ::kill(process_, SIGQUIT);
    ::waitpid(process_, nullptr, 0);
  }
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;

  std::string url;

 private:
  bool answers() const try {
    return PostgresConnection(url).is_usable();
  } catch (const std::runtime_error&) {
    return false;
  }

  testing::TempFolder folder_;
  pid_t process_ = 0;
};

}  // namespace

std::string new_postgres_url() {
  static const PostgresServer server;
  const std::string schema = random_id("store");
  PostgresConnection(server.url).run_script("CREATE SCHEMA " + schema);
  return fmt::format("{0}?application_name={1}&options=-csearch_path%3D{1}", server.url, schema);
}

PlacedStore::PlacedStore(Engine engine) {
  if (engine == Engine::postgres) url = new_postgres_url();
  // Not encrypted, so that tests can tell what is left on disk.
  const auto placed = place(folder.path(), {.url = url, .encryption = Encryption::off});
  if (!placed) throw std::runtime_error(placed.error().message);
  store = Store::open(folder.path()).value();
}

void PlacedStore::run(std::string_view sql) const {
  database().write([&](Transaction& transaction) { transaction.execute(sql, {}); });
}

std::int64_t PlacedStore::count(std::string_view table) const {
  return database().read([&](Reader& reader) {
    return reader.integer(fmt::format("SELECT count(*) FROM {}", table), {});
  });
}

void PlacedStore::put(const Owner& owner, std::string_view id, std::string_view text) const {
  database().write([&](Transaction& transaction) {
    const Sealed row = store->codec().seal(owner, id, text);
    transaction.execute(
        "INSERT INTO tokens (id, owner, hash, body, anchor) VALUES ($1, $2, $1, $3, $4)",
        {id, owner, Blob{row.body}, row.anchor});
  });
}

std::optional<std::string> PlacedStore::get(std::string_view id) const {
  std::optional<std::string> text;
  database().read([&](Reader& reader) {
    reader.query("SELECT owner, body, anchor FROM tokens WHERE id = $1", {id}, [&](const Row& row) {
      text = store->codec().open(Owner(row.bytes(0)), id, row.bytes(1), row.bytes(2));
    });
  });
  return text;
}

std::string PlacedStore::body(std::string_view id) const {
  std::string bytes;
  database().read([&](Reader& reader) {
    reader.query("SELECT body FROM tokens WHERE id = $1", {id},
                 [&](const Row& row) { bytes = row.bytes(0); });
  });
  return bytes;
}

}  // namespace seamline::store
