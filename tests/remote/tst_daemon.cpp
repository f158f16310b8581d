#include "engine/bench/noise.h"
#include "engine/reference/reference_engine.h"
#include "engine/remote/wire.h"
#include "tests/remote/servers.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <random>

using namespace weedscope;
using namespace weedscope::remote;
using namespace weedscope::test;
using namespace std::chrono_literals;

namespace {

constexpr const char* inferPath = "/v2/models/beet/infer";

// A bare connection to a test's own server, for what no HTTP client would send.
class Peer {
public:
    explicit Peer(const Server& server) : m_socket(::socket(AF_INET, SOCK_STREAM, 0)), m_wire(m_socket, nullptr)
    {
        const sockaddr_in place{AF_INET, htons(server.options.listen.port), {htonl(INADDR_LOOPBACK)}, {}};
        std::ignore = ::connect(m_socket, reinterpret_cast<const sockaddr*>(&place), sizeof place);
    }
    ~Peer() { ::close(m_socket); }
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    /// All that comes back until the server closes the connection, or until it ends with `last`.
    std::string say(const std::string& bytes, std::string_view last = "never")
    {
        m_wire.allow(60s, mebibyte);
        m_wire.write(bytes.data(), bytes.size());
        std::string heard;
        for (char letter = 0; !heard.ends_with(last) && m_wire.read(&letter, 1) == 1;)
            heard += letter;
        return heard;
    }

private:
    int m_socket;
    Wire m_wire;
};

httplib::Client clientOf(const Server& server)
{
    httplib::Client client(server.address);
    client.set_keep_alive(true);
    client.set_tcp_nodelay(true);
    client.set_read_timeout(60);
    return client;
}

std::string summaryOf(const httplib::Result& result)
{
    return result ? fmt::format("{} {}", result->status, result->body) : "no answer";
}

Json nested(const std::uint8_t*& next, std::span<const int> shape)
{
    if (shape.empty())
        return *next++;
    Json list = Json::array();
    for (int i = 0; i < shape[0]; ++i)
        list.push_back(nested(next, shape.subspan(1)));
    return list;
}

} // namespace

class TestDaemon : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    ModelFile m_file = madeModel(m_scratch, 3);
    Shape m_input = m_file.model.graph.input;
    std::vector<int> m_shape = {2, m_input.height, m_input.width, 3};
    std::vector<std::uint8_t> m_pixels = noisePictures(m_input, 2);
    std::vector<std::int32_t> m_scores =
        scoresOf(*makeReferenceEngine(m_file.model.graph), m_file.model.graph, m_pixels);

    [[nodiscard]] Json request() const
    {
        return {{"id", "a \"first\" one"},
                {"inputs", {{{"name", "image"}, {"datatype", "UINT8"}, {"shape", m_shape}, {"data", m_pixels}}}}};
    }

    static httplib::Result post(httplib::Client& client, const std::string& body)
    {
        return client.Post(inferPath, body, "application/json");
    }

private Q_SLOTS:
    void describesItself()
    {
        const Server server(m_file);
        httplib::Client client = clientOf(server);
        const auto get = [&](const char* path) { return Json::parse(client.Get(path)->body); };
        QVERIFY(get("/v2")["extensions"] == Json({"binary_tensor_data", "weedscope"}));
        QVERIFY(get("/v2/health/live")["live"] == true && get("/v2/models/beet/versions/1/ready")["ready"] == true);
        QVERIFY(get("/v2/models/beet")["inputs"][0]["shape"] == Json({-1, m_input.height, m_input.width, 3}));
        const Json status = get("/v2/weedscope");
        QVERIFY(status["device"]["name"] == "Test device" && status["device"]["time_origin"] == "measured");
        QVERIFY(status["models"][0]["hash"] == m_file.hash && status["limits"]["batch"] == 256);
        for (const char* path :
             {"/", "/v2/models/other", "/v2/models/beet/versions/2", "/v2/models/beet/versions/12", inferPath})
            VERIFY_CONTAINS(summaryOf(client.Get(path)), "404 {\"error\":");
    }

    void takesFlatNestedAndBinaryData()
    {
        const Server server(m_file);
        httplib::Client client = clientOf(server);
        Json asked = request();
        const Json answer = Json::parse(post(client, asked.dump())->body);
        QVERIFY(answer["id"] == asked["id"] && answer["model_name"] == "beet");
        QVERIFY(answer["outputs"][0]["data"] == Json(m_scores));
        QVERIFY(answer["outputs"][0]["shape"] == Json({2, m_scores.size() / 2}));

        const std::uint8_t* next = m_pixels.data();
        asked["inputs"][0]["data"] = nested(next, m_shape);
        QVERIFY(Json::parse(post(client, asked.dump())->body) == answer);

        const std::string json = requestJson(m_input, m_pixels, true, m_file.hash);
        const httplib::Result binary = client.Post(inferPath, {{jsonLengthHeader, std::to_string(json.size())}},
                                                   json + std::string(m_pixels.begin(), m_pixels.end()), "");
        QVERIFY(binary->has_header(jsonLengthHeader));
        QCOMPARE(outputsOf(Body::split(binary->body, binary->get_header_value(jsonLengthHeader))), Tensors{m_scores});
    }

    void refusesMalformedRequestsAndServesTheNext()
    {
        const Server server(m_file);
        httplib::Client client = clientOf(server);
        const auto with = [this](const char* place, const Json& value) {
            Json changed = request();
            changed[Json::json_pointer(place)] = value;
            return changed.dump();
        };
        const std::uint8_t* next = m_pixels.data();
        const std::vector<std::pair<std::string, const char*>> cases = {
            {"", "not valid JSON"},
            {"{\"inputs\": [", "not valid JSON"},
            {"[1]", "'inputs' must be"},
            {std::string(100000, '['), "nested more deeply"},
            {with("/more", std::vector<int>(5000)), "parts beside the data"},
            {with("/id", 7), "'id' must be"},
            {with("/inputs/0/name", "photo"), "named 'image'"},
            {with("/inputs/0/datatype", "FP32"), "UINT8"},
            {with("/inputs/0/shape", "big"), "shape must be"},
            {with("/inputs/0/shape/0", -1), "shape must be"},
            {with("/inputs/0/shape/0", 0), "shape must be"},
            {with("/inputs/0/shape/3", 4), "shape must be"},
            {with("/inputs/0/shape/0", 1), "values in 'data'"},
            {with("/inputs/0/shape/0", 257), "limit of 256"},
            {with("/inputs/0/shape/0", std::uint64_t{1} << 63), "limit of 256"},
            {with("/inputs/0/data", 5), "values in 'data'"},
            {with("/inputs/0/data/1", 256), "0 to 255"},
            {with("/inputs/0/data/1", 0.5), "0 to 255"},
            {with("/inputs/0/data/1", Json::object()), "0 to 255"},
            {with("/inputs/0/data", {{1, 2}, {3}}), "unequal lengths"},
            {with("/inputs/0/data", nested(next, std::array{3, 2, m_input.height, m_input.width})), "not nested as"},
            {with("/inputs/0/parameters/binary_data_size", m_pixels.size()), "binary_data_size"},
            {with("/outputs/0/name", "logits"), "only output"}};
        for (const auto& [body, reason] : cases) {
            const std::string answer = summaryOf(post(client, body));
            VERIFY_CONTAINS(answer, "400 {\"error\":");
            VERIFY_CONTAINS(answer, reason);
            QCOMPARE(post(client, request().dump())->status, 200);
        }
        for (const char* length : {"-1", "99999999", "1x"})
            QCOMPARE(client.Post(inferPath, {{jsonLengthHeader, length}}, request().dump(), "")->status, 400);
        QCOMPARE(post(client, with("/parameters/weedscope_model_hash", "another"))->status, 409);
    }

    void damagedRequestsAreNeverAFault()
    {
        const Server server(m_file);
        httplib::Client client = clientOf(server);
        const std::string json = requestJson(m_input, m_pixels, true, {});
        const std::string tensor(m_pixels.begin(), m_pixels.end());
        std::mt19937 random(5);
        for (int round = 0; round < 1000; ++round) {
            std::string damaged = json;
            damaged.replace(random() % json.size(), random() % 4, random() % 2, "[]{}\",:-.e09\xff"[random() % 13]);
            const httplib::Result result =
                client.Post(inferPath, {{jsonLengthHeader, std::to_string(damaged.size())}}, damaged + tensor, "");
            QVERIFY2(result && (result->status == 200 || result->status == 400), damaged.c_str());
        }
    }

    void refusesWhatIsOverALimitBeforeReadingIt()
    {
        const Server server(m_file, {.limits = {.allBodiesBytes = 1000}});
        const std::string start = "POST /v2/models/beet/infer HTTP/1.1\r\n";
        VERIFY_CONTAINS(Peer(server).say(start + "Content-Length: 99999999999\r\n\r\n"), "HTTP/1.1 413");
        VERIFY_CONTAINS(Peer(server).say(start + "Content-Length: 1001\r\n\r\n"), "too many requests");
        VERIFY_CONTAINS(Peer(server).say(start + "Content-Length: -5\r\n\r\n"), "must be one number");
        VERIFY_CONTAINS(Peer(server).say(start + "Transfer-Encoding: chunked\r\n\r\n"), "HTTP/1.1 411");
        VERIFY_CONTAINS(Peer(server).say(start + "Content-Encoding: gzip\r\n\r\n"), "cannot be compressed");
        VERIFY_CONTAINS(Peer(server).say(start + "Note: " + std::string(100000, 'a')), "HTTP/1.1 400");
        VERIFY_CONTAINS(Peer(server).say("good morning\r\n\r\n"), "not an HTTP request");
        QCOMPARE(clientOf(server).Get("/v2")->status, 200);
    }

    void dropsPeersThatFallSilent()
    {
        const Server server(m_file, {.limits = {.idle = 1s, .transfer = 300ms}});
        VERIFY_CONTAINS(Peer(server).say("POST /v2 HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"), "HTTP/1.1 408");
        VERIFY_CONTAINS(Peer(server).say("GET /v2 HTTP/1.1\r\nHo"), "HTTP/1.1 400");
    }

    void turnsAwayConnectionsOverTheLimit()
    {
        const Server server(m_file, {.limits = {.connections = 1, .idle = 60s}});
        const std::string ping = "GET /v2/health/live HTTP/1.1\r\n\r\n";
        {
            Peer first(server);
            VERIFY_CONTAINS(first.say(ping, "}"), "200 OK");
            QTRY_VERIFY(Peer(server).say(ping).find("limit of 1 connections") != std::string::npos);
            VERIFY_CONTAINS(first.say(ping, "}"), "200 OK");
        }
        // Not QTRY_VERIFY, which would call once more while the last call still has the one place.
        QVERIFY(QTest::qWaitFor([&] { return Peer(server).say(ping, "}").starts_with("HTTP/1.1 200"); }, 30000));
    }

    void withoutATokenNoWebPageIsServed()
    {
        const Server server(m_file);
        for (const httplib::Headers& headers : std::vector<httplib::Headers>{{{"Host", "weeds.example:8000"}},
                                                                             {{"Host", "127.0.0.1.example"}},
                                                                             {{"Origin", "null"}},
                                                                             {{"Sec-Fetch-Site", "cross-site"}}})
            QCOMPARE(clientOf(server).Get("/v2", headers)->status, 403);
        for (const char* host : {"localhost", "LOCALHOST:1", "[::1]:8000"})
            QCOMPARE(clientOf(server).Get("/v2", {{"Host", host}})->status, 200);

        // The unread body of a refused request must not pass for the next request.
        const std::string inner = "GET /v2 HTTP/1.1\r\n\r\n";
        const std::string heard = Peer(server).say(
            fmt::format("POST /v2 HTTP/1.1\r\nOrigin: null\r\nContent-Length: {}\r\n\r\n{}", inner.size(), inner));
        QVERIFY(heard.starts_with("HTTP/1.1 403") && heard.find("200 OK") == std::string::npos);
    }

    void aTokenGuardsAllButHealth()
    {
        const Server server(m_file, {.token = "open-sesame"});
        httplib::Client client = clientOf(server);
        QCOMPARE(client.Get("/v2/health/ready")->status, 200);
        for (const char* given : {"", "Bearer", "Bearer open-sesam", "Bearer open-sesame2", "Basic open-sesame"}) {
            QCOMPARE(client.Get("/v2/weedscope", {{"Authorization", given}})->status, 401);
            QCOMPARE(client.Post(inferPath, {{"Authorization", given}}, request().dump(), "")->status, 401);
        }
        QCOMPARE(client.Post(inferPath, {{"Authorization", "bearer open-sesame"}}, request().dump(), "")->status, 200);
    }

    void takesModelsWithinLimits()
    {
        const std::string onnx = toOnnx(randomModel(4));
        const auto upload = [](const Server& server, const std::string& name, const std::string& bytes) {
            return summaryOf(
                clientOf(server).Put("/v2/weedscope/models/" + name, {{"Authorization", "Bearer word"}}, bytes, ""));
        };
        VERIFY_CONTAINS(upload(Server(m_file), "kale", onnx), "403");
        VERIFY_CONTAINS(upload(Server(m_file, {.token = "word", .limits = {.tensorBytes = 1}}), "kale", onnx),
                        "tensors are larger");
        const Server server(m_file, {.token = "word", .limits = {.uploadedModels = 2}});
        for (const char* name : {"..", "../kale", "a%2Fb", ".hidden", "a%20b"})
            VERIFY_CONTAINS(upload(server, name, onnx), "a model's name has");
        VERIFY_CONTAINS(upload(server, "beet", onnx), "409");
        VERIFY_CONTAINS(upload(server, "kale", onnx.substr(0, 100)), "400");

        httplib::Client client = clientOf(server);
        client.set_bearer_token_auth("word");
        VERIFY_CONTAINS(upload(server, "kale", onnx), contentHash(onnx));
        VERIFY_CONTAINS(upload(server, "leek", onnx), "200");
        QCOMPARE(client.Get("/v2/models/kale")->status, 200);
        VERIFY_CONTAINS(upload(server, "okra", onnx), "200");
        for (const auto& [name, status] : {std::pair("beet", 200), {"kale", 200}, {"leek", 404}, {"okra", 200}})
            QCOMPARE(client.Get(std::string("/v2/models/") + name)->status, status);
    }

    void anFpgaHoldsOneModelAtATime()
    {
        const auto alive = std::make_shared<int>();
        long mostAlive = 0;
        const auto open = [&](const ModelFile& file) {
            mostAlive = std::max(mostAlive, alive.use_count());
            return std::make_unique<WatchedEngine>(file.model.graph, Device{"FPGA", {}, Device::Hardware::Fpga},
                                                   [alive](std::size_t /*pictures*/) {});
        };
        ModelShelf shelf(m_file, open, {});
        shelf.upload("kale", toOnnx(randomModel(4)));
        std::vector<std::int32_t> scores;
        shelf.run(shelf.find("beet"), [&](Engine& engine) { scores = scoresOf(engine, m_file.model.graph, m_pixels); });
        QCOMPARE(scores, m_scores);
        QCOMPARE(mostAlive, 1);
    }
};

QTEST_GUILESS_MAIN(TestDaemon)
#include "tst_daemon.moc"
