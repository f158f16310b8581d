#include "engine/bench/check.h"
#include "engine/bench/noise.h"
#include "engine/core/progress.h"
#include "engine/engines/registry.h"
#include "engine/reference/reference_engine.h"
#include "engine/remote/client/caller.h"
#include "tests/remote/servers.h"

#include <nlohmann/json.hpp>

#include <future>

using namespace weedscope;
using namespace weedscope::remote;
using namespace weedscope::test;
using namespace std::chrono_literals;

namespace {

// Another maker's server, which knows neither binary tensors nor our extension.
HttpServer jsonOnlyServer(const ModelFile& file, const Json& inputs = Json::array())
{
    const auto serve = [file, inputs](const Request& request) -> Message {
        const Graph& graph = file.model.graph;
        if (request.path == "/v2")
            return {textOf({{"name", "plain"}, {"version", "2"}})};
        if (!request.path.starts_with("/v2/models/beet"))
            throw Refusal(NotFound, "no such model");
        if (request.method == "GET")
            return {textOf({{"name", "beet"}, {"inputs", inputs}})};
        const std::vector<std::uint8_t> pixels = Json::parse(request.bytes).at("inputs").at(0).at("data");
        const Json scores = {{"datatype", "INT32"}, {"data", scoresOf(*makeCpuEngine(graph), graph, pixels)}};
        return {textOf({{"outputs", Json::array({scores})}})};
    };
    return {{.listen = HostAndPort::parse("127.0.0.1:0")}, serve};
}

} // namespace

class TestRemoteEngine : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    ModelFile m_file = madeModel(m_scratch, 3);
    const Graph& m_graph = m_file.model.graph;
    EngineOptions m_token = {m_scratch.write("token", "open-sesame\n")};
    std::vector<std::uint8_t> m_pixels = noisePictures(m_graph.input, 150);
    std::vector<std::int32_t> m_scores = scoresOf(*makeReferenceEngine(m_graph), m_graph, m_pixels);

    bool isRight(Engine& engine) const { return scoresOf(engine, m_graph, m_pixels) == m_scores; }

    // The same graph with one score raised.
    [[nodiscard]] ModelFile retrained() const
    {
        Model model = m_file.model;
        OutputStage& stage = model.graph.layers.back().stage;
        stage.offset[0] += 1 << stage.shift;
        return loadModel(m_scratch.write("retrained/beet.onnx", toOnnx(model)));
    }

private Q_SLOTS:
    void init()
    {
        qputenv("WEEDSCOPE_SERVER_TIMEOUT", "60");
        qputenv("WEEDSCOPE_SERVER_RETRY", "60");
    }

    void readsAddresses()
    {
        QCOMPARE(usualEngineId("HTTP://Shed:80/, https://[::1]/v2/models/a.b,http://shed"),
                 "http://shed:80,https://[::1]:443/v2/models/a.b");
        for (const char* id :
             {"ftp://a:1", "http://", "http://a:", "http://a:65536", "http://a:1x", "http://a b:1", "http://[a]:1",
              "http://a:1/b", "http://a:1/v2/models/../x", "http://a:1,", "http://a:1,cpu"})
            VERIFY_CONTAINS(errorOf([&] { usualEngineId(id); }), "address");
        for (const char* id : {"http://me:hunter2@a:1", "http://a:1?token=hunter2", "http://me:hunter2,x@a:1"}) {
            const std::string error = errorOf([&] { usualEngineId(id); });
            VERIFY_CONTAINS(error, "--token-file");
            QVERIFY(error.find("hunter2") == std::string::npos);
        }
    }

    void uploadedGraphsEqualTheReferenceInEveryLayer()
    {
        const Server server(m_file, {.token = "open-sesame"});
        for (unsigned seed = 10; seed < 30; ++seed) {
            const ModelFile file = madeModel(m_scratch, seed, seed % 2 == 0 ? "beet" : "my Rübe");
            Check check(file.model.graph);
            check.addMadeUpPictures(*openEngine(server.address, file, m_token), file.model.graph);
            VERIFY_CONTAINS(check.verdict(), "equals the reference on 4 pictures");
            VERIFY_CONTAINS(check.verdict(), "in all");
        }
    }

    void keepsWithinTheServersLimits()
    {
        const Server few(m_file, {.limits = {.batch = 7}});
        QVERIFY(isRight(*openEngine(few.address, m_file)));
        const Server small(m_file, {.limits = {.bodyBytes = 1024 + 3 * m_graph.input.size()}});
        QVERIFY(isRight(*openEngine(small.address, m_file)));
    }

    void sendsTheNextRequestBeforeTheLastIsAnswered()
    {
        Gate gate;
        const Server server(m_file, {}, [&](std::size_t /*pictures*/) { gate.pass(); });
        const auto engine = openEngine(server.address, m_file);
        gate.shut(true);
        std::future<bool> right = std::async(std::launch::async, [&] { return isRight(*engine); });
        QTRY_COMPARE_WITH_TIMEOUT(gate.waiting.load(), 2, 30000);
        gate.shut(false);
        QVERIFY(right.get());
    }

    void separatesTheDevicesTimeFromTheRoundTrip()
    {
        const Server server(m_file);
        const auto engine = openEngine(server.address, m_file);
        const Device device = engine->device();
        QCOMPARE(device.name, "Test device at " + server.options.listen.text());
        QCOMPARE(device.driver, "driver 1, served by weedscope-board 1.0");
        QVERIFY(device.hardware == Device::Hardware::Elsewhere && device.timeScope == "round trip");
        const Profile profile = engine->profile(m_pixels);
        QCOMPARE(profile.layerMs.size(), m_graph.layers.size());
        QVERIFY(profile.layerMs[0] > 0 && profile.transferMs > 0 && profile.cycles == 0);
    }

    void passesOnSimulatedTimes()
    {
        const Server server(m_file, {}, {}, {.name = "Circuit", .timeOrigin = Origin::Simulated});
        const auto engine = openEngine(server.address, m_file);
        QCOMPARE(engine->device().timeOrigin, Origin::Simulated);
        const Profile profile = engine->profile(m_pixels);
        QVERIFY(profile.layerMs[0] == 150 && profile.transferMs == 0 && profile.cycles == 150'000);
        QCOMPARE(profile.scores, m_scores);
        const Server real(m_file);
        VERIFY_CONTAINS(errorOf([&] { openEngine(server.address + ',' + real.address, m_file)->profile(m_pixels); }),
                        "only by itself");
    }

    void refusesAnotherModel()
    {
        const Server open(retrained());
        VERIFY_CONTAINS(errorOf([&] { openEngine(open.address, m_file); }), "does not hold the same model");
        const Server guarded(retrained(), {.token = "open-sesame"});
        VERIFY_CONTAINS(errorOf([&] { openEngine(guarded.address + "/v2/models/beet", m_file, m_token); }),
                        "is not the same as");
    }

    void checksTheModelAgainAfterARestart()
    {
        for (const std::string token : {"", "open-sesame"}) {
            Server server(m_file, {.token = token});
            const auto engine = openEngine(server.address, m_file, m_token);
            server.start(retrained());
            if (token.empty())
                VERIFY_CONTAINS(errorOf([&] { isRight(*engine); }), "does not hold the same model");
            else
                QVERIFY(isRight(*engine));
        }
    }

    void aServerThatWasLostIsNotTimed()
    {
        Server server(m_file, {.token = "open-sesame"});
        const auto engine = openEngine(server.address, m_file, m_token);
        QVERIFY(!engine->profile(m_pixels).layerMs.empty());
        server.start(retrained());
        VERIFY_CONTAINS(errorOf([&] { engine->profile(m_pixels); }), "lost while it was being measured");
    }

    void usesAndChecksAnotherMakersServer()
    {
        const HttpServer server = jsonOnlyServer(m_file);
        const std::string address = server.address().text();
        const auto engine = openEngine(address, m_file);
        QVERIFY(isRight(*engine) && engine->ownMeter() == nullptr);
        QVERIFY(engine->profile(m_pixels).layerMs.empty());
        VERIFY_CONTAINS(errorOf([&] { openEngine(address, retrained()); }), "their scores differ");
        VERIFY_CONTAINS(errorOf([&] { openEngine(address + "/v2/models/kale", m_file); }), "no model 'kale'");
        const HttpServer floats =
            jsonOnlyServer(m_file, {{{"name", "image"}, {"datatype", "FP32"}, {"shape", {-1, 3}}}});
        VERIFY_CONTAINS(errorOf([&] { openEngine(floats.address().text(), m_file); }), "other inputs or outputs");
    }

    void neverRepeatsTheToken()
    {
        const HttpServer echo({.listen = HostAndPort::parse("127.0.0.1:0")},
                              [](const Request& /*request*/) -> Message { throw Error("I got open-sesame"); });
        const std::string error = errorOf([&] { openEngine(echo.address().text(), m_file, m_token); });
        VERIFY_CONTAINS(error, "status 500");
        QVERIFY(error.find("sesame") == std::string::npos);
    }

    void refusesAnswersOfTheWrongForm()
    {
        for (const char* json :
             {R"({"outputs":[{"datatype":"FP32","data":[1]}]})", R"({"outputs":[{"datatype":"INT32","data":[1.5]}]})",
              R"({"outputs":[{"datatype":"INT32","data":[4294967296]}]})",
              R"({"outputs":[{"datatype":"INT32","parameters":{"binary_data_size":8}}]})"})
            VERIFY_CONTAINS(errorOf([&] { outputsOf({json, "four"}); }), "an output's");
    }

    void givesUpOnAStalledServerAndGoesOnWhenItWakes()
    {
        Gate gate;
        const Server server(m_file, {}, [&](std::size_t /*pictures*/) { gate.pass(); });
        qputenv("WEEDSCOPE_SERVER_TIMEOUT", "1");
        qputenv("WEEDSCOPE_SERVER_RETRY", "0.3");
        const auto engine = openEngine(server.address, m_file);
        gate.shut(true);
        const std::string error = errorOf([&] { isRight(*engine); });
        gate.shut(false);
        VERIFY_CONTAINS(error, server.address + ": no answer came in");
        VERIFY_CONTAINS(error, "gave up after trying again for 0.3 s");
        bool right = false;
        QTRY_VERIFY_WITH_TIMEOUT(errorOf([&] { right = isRight(*engine); }) == "no error", 30000);
        QVERIFY(right);
    }

    void aStopEndsTheWait()
    {
        Gate gate;
        const Server server(m_file, {}, [&](std::size_t /*pictures*/) { gate.pass(); });
        std::stop_source stop;
        const CallerScope caller({stop.get_token()});
        const auto engine = openEngine(server.address, m_file);
        gate.shut(true);
        auto error = std::async(std::launch::async, [&] { return errorOf([&] { isRight(*engine); }); });
        QTRY_VERIFY_WITH_TIMEOUT(gate.waiting > 0, 30000);
        stop.request_stop();
        const std::string said = error.get();
        gate.shut(false);
        QCOMPARE(said, Cancelled().what());
    }

    void theFasterServerTakesMore()
    {
        std::atomic<std::size_t> fastCount = 0;
        std::atomic<std::size_t> slowCount = 0;
        const Server fast(m_file, {}, [&](std::size_t pictures) { fastCount += pictures; });
        const Server slow(m_file, {}, [&](std::size_t pictures) {
            slowCount += pictures;
            std::this_thread::sleep_for(pictures * 100ms);
        });
        const auto engine = openEngine(slow.address + ',' + fast.address, m_file);
        fastCount = slowCount = 0;
        for (int round = 0; round < 4; ++round)
            QVERIFY(isRight(*engine));
        QCOMPARE(fastCount + slowCount, 600U);
        QVERIFY(fastCount > slowCount);
    }

    void aLostServerLeavesItsWorkToOthersAndIsTakenBack()
    {
        std::atomic<std::size_t> largest = 0;
        Server first(m_file, {}, [&](std::size_t pictures) { largest = std::max(largest.load(), pictures); });
        Server second(m_file);
        const std::string both = first.address + ',' + second.address;
        const auto engine = openEngine(both, m_file);
        first.daemon.reset();
        QVERIFY(isRight(*engine));
        QVERIFY(isRight(*openEngine(both, m_file)));

        largest = 0;
        first.start(m_file);
        QTRY_VERIFY_WITH_TIMEOUT(isRight(*engine) && largest > 1, 30000);
        second.daemon.reset();
        QVERIFY(isRight(*engine));
        first.daemon.reset();
        VERIFY_CONTAINS(errorOf([&] { openEngine(both, m_file); }), second.address + ": nothing answers there");
    }

    void aFaultyDeviceEndsTheRunWithItsWords()
    {
        qputenv("WEEDSCOPE_SERVER_RETRY", "0.6");
        const Server server(m_file, {}, [](std::size_t pictures) {
            if (pictures > 1)
                throw Error("the circuit is too hot");
        });
        VERIFY_CONTAINS(errorOf([&] { isRight(*openEngine(server.address, m_file)); }), "the circuit is too hot");
    }
};

QTEST_GUILESS_MAIN(TestRemoteEngine)
#include "tst_remote_engine.moc"
