#include "engine/core/files.h"
#include "engine/core/stopwatch.h"
#include "engine/spray/mqtt_broker.h"
#include "engine/spray/spray_planner.h"
#include "engine/spray/sprayer.h"
#include "tests/finder/broker.h"
#include "tests/support/program.h"

#include <sys/stat.h>

using namespace weedscope;
using namespace weedscope::test;
using Json = nlohmann::json;

namespace {

const std::vector<std::string> classes = {"Snake \"weed\"", "Crop"};

// A pixel is a millimetre, and the ground moves 2 of them in a millisecond.
SpraySettings rig()
{
    return {.species = {"snake_\"WEED\""}, .speedKmh = 7.2, .nozzleDistanceMm = 600, .lanes = 3, .marginMm = 10};
}

struct Sight {
    Box box = {160, 40, 60, 60};
    std::int64_t id = 1;
    double ageMs = 30;
    NamedBox named = {box, {0, 0.9}};
    Followed plant = {id, {0, 0.8}, false};

    [[nodiscard]] SprayFrame frame(BoxKind kind = BoxKind::Found) const
    {
        return {0, 7, {450, 280}, kind, {&named, 1}, {&plant, 1}, ageMs};
    }
};

// As "LANE: START to END", in milliseconds.
std::string timesOf(const std::vector<SprayEvent>& events)
{
    std::string text;
    for (const SprayEvent& event : events)
        text += fmt::format("{}{}: {:.0f} to {:.0f}", text.empty() ? "" : ", ", event.lane, event.start * 1000,
                            event.end() * 1000);
    return text;
}

std::string planned(const SpraySettings& settings, const SprayFrame& frame)
{
    return timesOf(SprayPlanner(settings, classes, 0.5).plan(frame, 0));
}

bool comesTo(const Sprayer& sprayer, const std::string& trouble)
{
    return QTest::qWaitFor(
        [&] {
            return trouble.empty() ? sprayer.trouble().empty() : sprayer.trouble().find(trouble) != std::string::npos;
        },
        30000);
}

} // namespace

class TestSpray : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void timesFollowTheGeometry()
    {
        // The plant lies 40 to 100 mm ahead of the middle: (600 + 40 - 10) / 2 - 30 = 285.
        const Sight sight;
        QCOMPARE(planned(rig(), sight.frame()), "2: 285 to 325");
        SpraySettings settings = rig();
        settings.delayMs = 25;
        QCOMPARE(planned(settings, sight.frame()), "2: 260 to 300");
        settings = rig();
        const Sight corner{{5, 20, 40, 40}};
        for (const auto& [ahead, times] : {std::pair(Ahead::Top, "1: 305 to 335"),
                                           {Ahead::Right, "1: 155 to 185"},
                                           {Ahead::Bottom, "3: 205 to 235"},
                                           {Ahead::Left, "3: 355 to 385"}}) {
            settings.ahead = ahead;
            QCOMPARE(planned(settings, corner.frame()), times);
        }
        const Sight wide{{100, 40, 200, 60}};
        SprayFrame second = wide.frame();
        second.camera = 1;
        QCOMPARE(planned(rig(), second), "4: 285 to 325, 5: 285 to 325");
    }

    void nothingDoubtfulSprays()
    {
        QCOMPARE(planned({}, Sight().frame()), "");
        SpraySettings settings = rig();
        settings.speedKmh.reset();
        settings.nozzleDistanceMm = 50;
        SprayPlanner planner(settings, classes, 0.5);
        const auto plan = [&](const Sight& sight, std::optional<double> speed = 2) {
            SprayFrame frame = sight.frame();
            frame.metresPerSecond = speed;
            return timesOf(planner.plan(frame, 0));
        };
        const Box box = Sight().box;
        QCOMPARE(plan({.named = {box, {0, 0.49}}}), "");
        QCOMPARE(plan({.named = {box, {1, 0.9}}, .plant = {1, {1, 0.9}, false}}), "");
        QCOMPARE(plan({.plant = {1, {0, 0.4}, true}}), "");
        QCOMPARE(plan({.plant = {1, {1, 0.7}, false}}), "");
        QCOMPARE(plan({.ageMs = 101}), "");
        for (const std::optional<double> speed : {std::optional<double>(), {0}, {-2}, {NAN}, {100}})
            QCOMPARE(plan({}, speed), "");
        QCOMPARE(plan({.id = 2, .ageMs = 90}), "");
        QCOMPARE(planner.counts().stale, 1);
        QCOMPARE(planner.counts().withoutSpeed, 5);
        QCOMPARE(planner.counts().tooLate, 1);
        QCOMPARE(planner.counts().events, 0);
        // What is already under the nozzles starts now, and keeps its end.
        QCOMPARE(plan({.ageMs = 60}), "2: 0 to 20");
    }

    void aPlantIsSprayedOnceAndToItsEnd()
    {
        SprayPlanner planner(rig(), classes, 0.5);
        QCOMPARE(timesOf(planner.plan(Sight{{160, 0, 60, 20}}.frame(), 0)), "2: 325 to 345");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 10, 60, 60}}.frame(), 0.025)), "2: 345 to 365");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 50, 60, 75}}.frame(), 0.05)), "");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 40, 60, 60}, 2}.frame(), 0.1)), "2: 385 to 425");
    }

    void aPlantThatOutgrowsItsEventGetsTheRest()
    {
        SprayPlanner planner(rig(), classes, 0.5);
        QCOMPARE(timesOf(planner.plan(Sight{{160, 4, 60, 16}}.frame(), 0)), "2: 325 to 343");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 0, 60, 70}}.frame(), 0.025)), "2: 343 to 370");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 20, 60, 100}}.frame(), 0.05)), "2: 370 to 385");
        QCOMPARE(timesOf(planner.plan(Sight{{160, 60, 60, 110}}.frame(), 0.075)), "");
    }

    void groundThatMovesTheWrongWayIsNoticed()
    {
        const auto noticed = [](Ahead ahead, GroundShift even, GroundShift odd) {
            SpraySettings settings = rig();
            settings.ahead = ahead;
            SprayPlanner planner(settings, classes, 0.5);
            for (int frame = 0; frame < 40; ++frame)
                planner.plan({.size = {450, 280}, .boxes = {}, .followed = {}, .shift = frame % 2 == 0 ? even : odd},
                             0);
            return planner.counts().wrongWay > 0;
        };
        const std::map<Ahead, GroundShift> shifts = {
            {Ahead::Top, {0.02, 0.2}}, {Ahead::Right, {-0.2, 0}}, {Ahead::Bottom, {0, -0.2}}, {Ahead::Left, {0.2, 0}}};
        for (const auto& [ahead, own] : shifts) {
            for (const auto& [edge, shift] : shifts)
                QCOMPARE(noticed(ahead, shift, shift), edge != ahead);
            QVERIFY(!noticed(ahead, {0.2, 0.2}, {-0.2, -0.2}));
        }
    }

    void aSlowMachineWaitsToSeeAllOfAPlant()
    {
        SpraySettings settings = rig();
        settings.speedKmh = 3.6;
        QCOMPARE(planned(settings, Sight{{160, 0, 60, 20}}.frame()), "");
        QCOMPARE(planned(settings, Sight{{160, 0, 60, 200}}.frame()), "2: 500 to 720");
        settings.nozzleDistanceMm = 50;
        QCOMPARE(planned(settings, Sight{{160, 0, 60, 20}}.frame()), "2: 130 to 170");
    }

    void tilesOrderEachPieceOfGroundOnce()
    {
        SprayPlanner planner(rig(), classes, 0.5);
        const std::vector<NamedBox> tiles = {{{0, 0, 140, 140}, {0, 0.9}}, {{0, 140, 140, 140}, {0, 0.9}}};
        const std::vector<Followed> followed(2, Sight().plant);
        const SprayFrame frame{0, 0, {450, 280}, BoxKind::Fixed, tiles, followed};
        QCOMPARE(timesOf(planner.plan(frame, 0)), "1: 225 to 375");
        QCOMPARE(timesOf(planner.plan(Sight{{}, 1, 0}.frame(BoxKind::Fixed), 0.025)),
                 "1: 375 to 400, 2: 250 to 400, 3: 250 to 400");
    }

    void wrongSettingsAreNamed()
    {
        const auto reason = [](const auto& change) {
            SpraySettings settings = rig();
            change(settings);
            return errorOf([&] { checkSpraySettings(settings, classes); });
        };
        VERIFY_CONTAINS(reason([](auto& each) { each.species = {"Lantana"}; }), "cannot spray 'Lantana'");
        VERIFY_CONTAINS(reason([](auto& each) { each.nozzleDistanceMm = 0; }), "needs the distance");
        VERIFY_CONTAINS(reason([](auto& each) { each.speedKmh = NAN; }), "the speed must be");
        VERIFY_CONTAINS(reason([](auto& each) { each.lanes = 0; }), "lanes must be");
        VERIFY_CONTAINS(reason([](auto& each) { each.mqtt = {"127.0.0.1", "spray/#"}; }), "without + or #");
        for (const char* address : {"http://127.0.0.1", "mqtt://127.0.0.1:0", "mqtt://127.0.0.1:1x", "mqtt://"})
            VERIFY_CONTAINS(reason([&](auto& each) { each.mqtt.broker = address; }), "write the broker's address");
        const std::string refusal = reason([](auto& each) { each.mqtt.broker = "mqtt://me:sesame@127.0.0.1"; });
        VERIFY_CONTAINS(refusal, "must not hold");
        QCOMPARE(refusal.find("sesame"), std::string::npos);
        QCOMPARE(MqttBroker({"mqtts://[::1]"}).host, "::1");
        QCOMPARE(MqttBroker({"mqtts://[::1]"}).port, 8883);
    }

    void eventsAreAppendedAsJsonLines()
    {
        const Scratch scratch;
        SpraySettings settings = rig();
        settings.logFile = scratch.write("events", "old\n");
        const double before = unixSeconds();
        Sprayer(settings, classes).spray(Sight().frame());
        const Json event = Json::parse(readFile(settings.logFile, mebibyte).substr(4));
        QVERIFY(event["lane"] == 2 && event["start_in_ms"] == 285 && event["duration_ms"] == 40 &&
                event["species"] == classes[0]);
        QVERIFY(event["start"] > before + 0.284 && event["start"] < unixSeconds() + 0.286);
        QVERIFY(std::abs(event["end"].get<double>() - event["start"].get<double>() - 0.04) < 0.001);

        settings.logFile = scratch.path("pipe");
        QCOMPARE(::mkfifo(settings.logFile.c_str(), 0600), 0);
        VERIFY_CONTAINS(errorOf([&] { const Sprayer refused(settings, classes); }), "nothing is reading it");
    }

    void aBrokerGetsOnlyFreshEvents()
    {
        Mosquitto broker;
        QVERIFY(broker.start());
        SpraySettings settings = rig();
        settings.mqtt.broker = broker.address();
        Sprayer sprayer(settings, classes);
        QVERIFY(comesTo(sprayer, ""));
        Subscriber first(broker);
        const std::vector<SprayEvent> events = sprayer.spray(Sight().frame());
        QVERIFY(first.hear(1));
        QVERIFY(first.heard[0] == std::pair(std::string("weedscope/spray"), jsonOf(events.at(0))));

        // Had the first been retained, this one would hear it before the second.
        Subscriber late(broker);
        sprayer.spray(Sight{.id = 2}.frame());
        QVERIFY(late.hear(1));
        QVERIFY(Json::parse(late.heard[0].second)["plant"] == 2);

        broker.stop();
        QVERIFY(comesTo(sprayer, "no connection"));
        sprayer.spray(Sight{.id = 3}.frame());
        QCOMPARE(sprayer.counts().undelivered, 1);
        QVERIFY(broker.start());
        Subscriber again(broker);
        QVERIFY(comesTo(sprayer, ""));
        sprayer.spray(Sight{.id = 4}.frame());
        QVERIFY(again.hear(1));
        QVERIFY(Json::parse(again.heard[0].second)["plant"] == 4);
    }

    void aBrokerMayAskForAPasswordOverTls()
    {
        const Scratch scratch;
        const std::string users = scratch.path("users");
        const std::string key = scratch.path("key");
        const std::string certificate = scratch.path("certificate");
        QCOMPARE(run({"-c", "-b", users, "robot", "open sesame"}, "mosquitto_passwd").code, 0);
        QCOMPARE(run({"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj",
                      "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate},
                     "openssl")
                     .code,
                 0);
        Mosquitto broker(fmt::format("password_file {}\nkeyfile {}\ncertfile {}", users, key, certificate));
        QVERIFY(broker.start());
        SpraySettings settings = rig();
        settings.mqtt = {broker.address("mqtts"), "spray", "robot",
                         scratch.write("right", "\xEF\xBB\xBFopen sesame\r\n"), certificate};
        QVERIFY(comesTo(Sprayer(settings, classes), ""));
        SpraySettings untrusted = settings;
        untrusted.mqtt.caFile.clear();
        QVERIFY(comesTo(Sprayer(untrusted, classes), "no connection"));
        settings.mqtt.passwordFile = scratch.write("wrong", "open barley");
        const Sprayer refused(settings, classes);
        QVERIFY2(comesTo(refused, "not authorised"), refused.trouble().c_str());
    }
};

QTEST_GUILESS_MAIN(TestSpray)
#include "tst_spray.moc"
