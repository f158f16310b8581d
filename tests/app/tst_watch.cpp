#include "engine/video/frame_source.h"
#include "storage/survey/survey.h"
#include "tests/remote/board_process.h"
#include "tests/support/made_film.h"
#include "tests/video/support.h"

#include <set>
#include <sstream>

using namespace weedscope;
using namespace weedscope::test;
using nlohmann::json;
namespace fs = std::filesystem;

class TestWatch : public QObject {
    Q_OBJECT

    using Arguments = std::vector<std::string>;

    Scratch m_scratch;
    std::string m_model = colourModel(m_scratch);
    std::string m_film = madeFilm(m_scratch);

    [[nodiscard]] Arguments watching(Arguments arguments) const
    {
        arguments.insert(arguments.begin(), {"watch", "--model", m_model});
        if (std::ranges::find(arguments, "--format") == arguments.end())
            arguments.insert(arguments.end(), {"--format", "json"});
        return arguments;
    }

    static std::vector<json> linesOf(const std::string& text)
    {
        std::vector<json> lines;
        std::istringstream stream(text);
        for (std::string line; std::getline(stream, line);)
            lines.push_back(json::parse(line));
        return lines;
    }

    /// Of one of its two channels, which is left unread.
    static bool waitFor(QProcess& process, QProcess::ProcessChannel channel, const char* text)
    {
        process.setReadChannel(channel);
        while (!process.peek(process.bytesAvailable()).contains(text))
            if (!process.waitForReadyRead(60'000))
                return false;
        return true;
    }

    static Finished interrupt(QProcess& process)
    {
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        return finish(process);
    }

private Q_SLOTS:
    void aFilePlaysAtItsOwnRate()
    {
        QElapsedTimer timer;
        timer.start();
        const Finished finished = run(watching({m_film}));
        QVERIFY(timer.elapsed() >= 1000 * (filmFrames - 1) / 30);
        QCOMPARE(finished.code, 0);
        const std::vector<json> lines = linesOf(finished.out);
        for (const json& line : lines) {
            QVERIFY(line["source"] == m_film && line["latency_ms"] > 0 && line["results"].size() == 1);
            const json& result = line["results"][0];
            QVERIFY(result["label"] == "Soil" && result["scores"].size() == 3 && !result.contains("box"));
        }
        QVERIFY(lines.back()["frame"] == filmFrames - 1);
        VERIFY_CONTAINS(finished.err, "dropped: " + std::to_string(filmFrames - lines.size()));
    }

    void anAnalysisTakesEveryFrameInOrderAndCountsEachPlantOnce()
    {
        const Finished finished = run(watching({m_film, m_film, "--whole", "--find", "plants"}));
        QCOMPARE(finished.code, 0);
        std::array<int, 2> next = {};
        std::set<int> plants;
        for (const json& line : linesOf(finished.out)) {
            QVERIFY(line["frame"] == next.at(line["feed"].get<int>() - 1)++);
            for (const json& result : line["results"])
                plants.insert(result["plant"].get<int>());
        }
        QCOMPARE(next, (std::array{filmFrames, filmFrames}));
        QCOMPARE(plants.size(), 5U);
        VERIFY_CONTAINS(finished.err, "counted: Lantana 6, Parkinsonia 4\n");
    }

    void everyNthFrameComesInEveryFormat()
    {
        const std::vector<json> lines = linesOf(run(watching({m_film, "--every", "10", "--tile-size", "160"})).out);
        QCOMPARE(lines.size(), 4U);
        QVERIFY(lines[3]["frame"] == 30 && lines[3]["results"].size() == 4);
        QVERIFY(lines[3]["results"][1]["box"] == (json{160, 0, 160, 160}));
        const std::string csv = run(watching({m_film, "--every", "10", "--tile-size", "160", "--format", "csv"})).out;
        QCOMPARE(std::ranges::count(csv, '\n'), 17);
        QVERIFY(csv.starts_with("source,feed,frame,seconds,latency_ms,"));
        VERIFY_CONTAINS(run(watching({m_film, "--every", "30", "--find", "plants", "--format", "table"})).out,
                        "Lantana 2, Parkinsonia 2");
    }

    void badSourcesAreNamedAndTheRestGoOn()
    {
        const std::string broken = m_scratch.write("broken.mp4", "no video");
        const Finished some = run(watching({m_scratch.path("absent.mp4"), broken, m_film, "--every", "12"}));
        QCOMPARE(some.code, 1);
        QCOMPARE(linesOf(some.out).size(), 3U);
        VERIFY_CONTAINS(some.err, "absent.mp4");
        VERIFY_CONTAINS(some.err, "broken.mp4: no frames");
        for (const auto& [arguments, reason] : std::vector<std::pair<Arguments, std::string>>{
                 {{broken}, "broken.mp4"},
                 {{m_film, "--seconds", "nan"}, "not a number"},
                 {{m_film, "--save-video", m_film}, "there already"},
                 {{m_film, "--whole", "--positions", m_scratch.write("drive.nmea", "")}, "not live"}}) {
            const Finished none = run(watching(arguments));
            QCOMPARE(none.code, 2);
            VERIFY_CONTAINS(none.err, reason);
        }
    }

    void eachPlantIsRecordedOnceAndTheVideoHasEveryFrame()
    {
        const std::string project = m_scratch.path("drive.weedscope");
        const std::string video = m_scratch.path("annotated.mp4");
        QCOMPARE(
            run(watching({m_film, "--whole", "--find", "plants", "--project", project, "--save-video", video})).code,
            0);
        const Survey survey{Project(project)};
        std::map<std::string, int> counts;
        for (const SurveyPhoto& photo : survey.photos()) {
            QVERIFY(photo.file.starts_with(m_scratch.path("drive-frames").native()));
            QVERIFY(decodePhoto(photo.file, [](Size full) { return full; }).facts == photo.facts);
            for (const Record& record : photo.records) {
                ++counts[survey.nameOf(record.named)];
                QVERIFY(std::abs(record.box.height - filmPlantSide) <= 8);
            }
        }
        QCOMPARE(counts, (std::map<std::string, int>{{"Lantana", 3}, {"Parkinsonia", 2}}));
        const std::string table = m_scratch.path("plants.csv");
        QCOMPARE(run({"export", "--project", project, "--as", "csv", "--out", table}).code, 0);
        QCOMPARE(std::ranges::count(readFile(table, mebibyte), '\n'), 6);

        FrameSource saved{SourceAddress(video), {.whole = true}};
        std::vector<Frame> frames;
        while (std::optional<Frame> frame = saved.next({}))
            frames.push_back(*frame);
        QCOMPARE(std::ssize(frames), filmFrames);
        // The first plant's name lies above it, on bare ground.
        const Image drawn = frames[0].picture->rgb(filmSize);
        const Image plain = filmFrame(0);
        int changed = 0;
        for (int at = 3 * 30 * filmSize.width; at < 3 * 36 * filmSize.width; ++at)
            changed += std::abs(drawn.pixels[at] - plain.pixels[at]) > 40 ? 1 : 0;
        QVERIFY(changed > 300);
    }

    void aReaderThatLeavesEndsTheWatchInOrder()
    {
        QProcess process;
        QProcess reader;
        process.setStandardOutputProcess(&reader);
        reader.start("head", {"-n", "3"});
        start(process, watching({m_film, "--loop", "--save-video", m_scratch.path("left.mp4")}));
        const Finished finished = finish(process);
        QVERIFY(reader.waitForFinished());
        QCOMPARE(finished.code, 1);
        VERIFY_CONTAINS(finished.err, "cannot write the results");
        QVERIFY(FrameSource(SourceAddress(m_scratch.path("left.mp4")), {.whole = true}).next({}));
    }

    void theDiskLimitStopsRecordingAndDeletesNothing()
    {
        const std::string project = m_scratch.path("full.weedscope");
        const fs::path earlier = m_scratch.write("full-frames/earlier/big.jpg", std::string(999'000, 'x'));
        const Finished finished =
            run(watching({m_film, "--whole", "--find", "plants", "--project", project, "--disk-limit", "1"}));
        QCOMPARE(finished.code, 0);
        QCOMPARE(std::ssize(linesOf(finished.out)), filmFrames);
        VERIFY_CONTAINS(finished.err, "recording has stopped: the project's frames have reached the limit of 1 MB");
        QCOMPARE(fs::file_size(earlier), 999'000U);
        QVERIFY(Survey(Project(project)).photos().empty());
    }

    void aFolderIsPlacedMeteredAndRecordedUntilCtrlC()
    {
        const Listener receiver;
        const std::string project = m_scratch.path("folder.weedscope");
        m_scratch.write("sys/class/hwmon/hwmon0/name", "ina226\n");
        m_scratch.write("sys/class/hwmon/hwmon0/update_interval", "2\n");
        m_scratch.write("sys/class/hwmon/hwmon0/power1_input", "4700000\n");
        QProcess process;
        QProcessEnvironment environment;
        environment.insert("WEEDSCOPE_SYSFS", m_scratch.path("sys").c_str());
        process.setProcessEnvironment(environment);
        fs::create_directory(m_scratch.path("inbox"));
        start(process, watching({m_scratch.path("inbox"), "--project", project, "--positions",
                                 "tcp://" + receiver.place(), "--meter", "ina2xx:0"}));
        int accepted = -1;
        QVERIFY(eventually([&] { return (accepted = receiver.accept()) >= 0; }));
        const Descriptor line(accepted);
        const std::jthread talker([&](const std::stop_token& stop) {
            constexpr std::string_view fix = "$GPRMC,123519,A,4807.038,N,01131.000,E,000.0,084.4,230394,003.1,W*6E\r\n";
            for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50)))
                ::send(line.number(), fix.data(), fix.size(), MSG_NOSIGNAL);
        });
        QTest::qSleep(500);
        fs::rename(m_scratch.picture("green.png"), m_scratch.path("inbox/green.png"));
        QVERIFY(waitFor(process, QProcess::StandardOutput, "green.png"));
        const Finished finished = interrupt(process);
        QCOMPARE(finished.code, 0);
        VERIFY_CONTAINS(finished.err, "power: 4.7 W, measured");
        const Survey survey{Project(project)};
        QCOMPARE(survey.photos().size(), 1U);
        const Capture& capture = survey.photos()[0].facts.capture;
        QVERIFY(capture.position && std::abs(capture.position->latitude - 48.1173) < 1e-6);
        QVERIFY(!capture.time.empty());
    }

    void aPasswordIsNeverRepeated()
    {
        const Listener silent;
        const std::string stream = "http://farmer:hunter2@" + silent.place() + "/cam?key=hunter2";
        const std::string project = m_scratch.path("secret.weedscope");
        for (const Arguments& arguments :
             {watching({stream, "--seconds", "0.3", "--project", project}), watching({stream, "--whole"}),
              watching({"--seconds", stream}), Arguments{stream}, Arguments{"devices", stream},
              Arguments{"classify", stream, "--project", project, "--format", "json"}}) {
            const Finished finished = run(arguments);
            QCOMPARE(finished.code, 2);
            VERIFY_CONTAINS(finished.err, silent.place());
            QVERIFY2((finished.out + finished.err).find("hunter2") == std::string::npos, finished.err.c_str());
        }
        QVERIFY(readFile(project, 10 * mebibyte).find("hunter2") == std::string::npos);
    }

    void classifySaysWhereAVideoBelongs()
    {
        const std::string video = m_scratch.write("phone.mp4", std::string("\0\0\0\x18", 4) + "ftypisom");
        VERIFY_CONTAINS(run({"classify", video}).err, "phone.mp4: this is a video");
    }

    void aServerThatHangsDoesNotHoldUpCtrlC()
    {
        const BoardProcess board({"--model", m_model});
        QProcess process;
        start(process, watching({m_film, "--loop", "--engine", board.address}));
        QVERIFY(waitFor(process, QProcess::StandardOutput, "Soil"));
        board.signal(SIGSTOP);
        QTest::qSleep(200);
        const Finished finished = interrupt(process);
        QCOMPARE(finished.code, 0);
        VERIFY_CONTAINS(finished.err, "latency");
    }

    void onlyTheChosenSpeciesIsSprayed()
    {
        const std::string log = m_scratch.path("spray.jsonl");
        const Finished finished =
            run(watching({m_film, "--find", "plants", "--spray", "parkinsonia", "--speed", "1", "--nozzle-distance",
                          "5000", "--stale-after", "2000", "--spray-log", log}));
        QCOMPARE(finished.code, 0);
        std::vector<json> printed;
        for (const json& line : linesOf(finished.out))
            for (const json& event : line.value("spray", json::array()))
                printed.push_back(event);
        QVERIFY(!printed.empty());
        for (const json& event : printed)
            QVERIFY(event["species"] == "Parkinsonia");
        QVERIFY(linesOf(readFile(log, mebibyte)) == printed);
    }
};

QTEST_GUILESS_MAIN(TestWatch)
#include "tst_watch.moc"
