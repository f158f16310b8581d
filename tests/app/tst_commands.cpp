#include "storage/project/runs.h"
#include "storage/survey/survey.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

using namespace weedscope;
using namespace weedscope::test;
using nlohmann::json;

class TestCommands : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_good = m_scratch.path("good");

private Q_SLOTS:
    void initTestCase()
    {
        for (int i = 0; i < 6; ++i)
            m_scratch.picture("good/plot" + std::to_string(i % 2) + "/" + std::to_string(i) + ".jpg",
                              {40 * i, 200 - 30 * i, 60}, 200);
        m_scratch.write("good/notes.txt", "not a picture");
    }

    void classifyPrintsTheContract()
    {
        const Finished finished = run({"classify", m_good, "--format", "json"});
        QCOMPARE(finished.code, 0);
        QCOMPARE(finished.err, "");
        const json output = finished.json();
        QCOMPARE(output["results"].size(), 6U);
        QVERIFY(output["failed"] == json::array());
        for (const json& result : output["results"]) {
            const auto scores = result["scores"].get<std::vector<int>>();
            QVERIFY(result["label"] == output["classes"][std::ranges::max_element(scores) - scores.begin()]);
            QVERIFY(result["unsure"] == (result["confidence"] < 0.5));
            QVERIFY(result["width"] == 200 && result["height"] == 200 && result.at("latitude").is_null() &&
                    result.at("longitude").is_null());
        }
        QCOMPARE(run({"classify", m_good, "--format", "json", "--engine", "reference", "--threads", "1"}).out,
                 finished.out);
    }

    void badFilesAreNamedAndTheRestGoOn()
    {
        const std::string empty = m_scratch.write("empty.jpg", "");
        const Finished some = run({"classify", empty, m_good, m_scratch.path("absent.jpg"), "--format", "json"});
        QCOMPARE(some.code, 1);
        QCOMPARE(some.json()["results"].size(), 6U);
        QVERIFY(some.json()["failed"][0] == (json{{"file", empty}, {"reason", "the file is empty"}}));
        VERIFY_CONTAINS(some.err, "absent.jpg: No such file");
        const Finished none = run({"classify", empty, "--format", "json"});
        QCOMPARE(none.code, 2);
        QCOMPARE(none.json()["failed"].size(), 1U);
    }

    void nothingToDoIsExitTwo()
    {
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
            {{}, "no display"},
            {{"classify"}, "PATH"},
            {{"clasify", m_good}, "clasify"},
            {{"classify", m_scratch.path("nothing/")}, "found no"},
            {{"classify", m_good, "--format", "xml"}, "xml"},
            {{"classify", m_good, "--engine", "abacus"}, "no engine 'abacus'"},
            {{"classify", m_good, "--model", "beet"}, "beet: there is no such model"},
            {{"classify", m_good, "--project", m_good + "/notes.txt"}, "not a weedscope project"},
            {{"evaluate", m_good}, "the model has no class 'plot0'"},
            {{"bench", "--batch", "0"}, "--batch"}};
        for (const auto& [arguments, message] : cases) {
            const Finished finished = run(arguments);
            VERIFY_CONTAINS(finished.err, message);
            QCOMPARE(finished.code, 2);
            QCOMPARE(finished.out, "");
        }
    }

    void fileNamesStayText()
    {
        const Scratch scratch;
        scratch.picture("=1+1,\"x\"\033.png");
        const auto outputAs = [&](const char* format) {
            QProcess process;
            process.setWorkingDirectory(QString::fromStdString(scratch.path()));
            start(process, {"classify", "=1+1,\"x\"\033.png", "--format", format});
            process.waitForFinished();
            return process.readAllStandardOutput().toStdString();
        };
        VERIFY_CONTAINS(outputAs("csv"), "camera\n\"./=1+1,\"\"x\"\"\033.png\",");
        VERIFY_CONTAINS(outputAs("table"), "=1+1,\"x\"\\x1b.png\n");
    }

    void projectHoldsWhatWasPrinted()
    {
        const std::string file = m_scratch.path("farm.weedscope");
        QCOMPARE(run({"classify", m_good, "--project", file}).code, 0);
        const json printed = run({"classify", m_good, "--project", file, "--format", "json"}).json()["results"];
        const Project project(file);
        const Survey survey(project);
        QCOMPARE(survey.photos().size(), 6U);
        for (std::size_t i = 0; const SurveyPhoto& photo : survey.photos()) {
            QVERIFY(printed[i]["file"] == photo.file);
            QVERIFY(printed[i++]["scores"] == json(scoresOf(project, 2, photo.id, {})));
        }
    }

    void evaluateCountsAgainstTheLabels()
    {
        const json classified = run({"classify", m_good, "--format", "json"}).json();
        const auto classes = classified["classes"].get<std::vector<std::string>>();
        const auto answerOf = [&](int i) {
            return std::ranges::find(classes, classified["results"][i]["label"].get<std::string>()) - classes.begin();
        };
        const long wrong = (answerOf(0) + 1) % 9;
        std::string csv = "file,label\nabsent.jpg,0\n";
        for (int i = 0; i < 4; ++i)
            csv += classified["results"][i]["file"].get<std::string>() + "," + classes[i == 0 ? wrong : answerOf(i)] +
                   "\n";
        const Finished finished = run({"evaluate", m_scratch.write("labels.csv", csv), "--format", "json"});
        QCOMPARE(finished.code, 1);
        const json output = finished.json();
        QVERIFY(output["images"] == 4 && output["accuracy"] == 0.75 && output["confusion"][wrong][answerOf(0)] == 1);
        QVERIFY(output["recall"].size() == 9 && output["precision"].size() == 9);
    }

    void bundledModelBeatsThePublishedBinaryResult()
    {
        REQUIRE_SHARED_DATA();
        const json output = run({"evaluate", sharedData() / "deepweeds/test.csv", "--images",
                                 sharedData() / "deepweeds/test", "--format", "json"})
                                .json();
        QVERIFY(output["images"] == 1251);
        QVERIFY2(output["accuracy"] > 0.8891, output.dump().c_str());
    }

    void devicesAndModelInfo()
    {
        const json engines = run({"devices", "--format", "json"}).json()["engines"];
        QVERIFY(engines[0]["id"] == "cpu" && engines[0]["available"] == true);
        QVERIFY(std::ranges::any_of(engines, [](const json& engine) { return engine["id"] == "gpu"; }));
        const json model = run({"model", "info", "--format", "json"}).json();
        QVERIFY(model["input"] == (json{128, 128}) && model["classes"].size() == 9);
        QVERIFY(model["layers"][0]["int8_macs"] == 64 * 64 * 32 * 27);
        QVERIFY(run({"model", "info", model["file"], "--format", "json"}).json() == model);
    }

    void everyHelpHasExamples()
    {
        for (std::vector<std::string> arguments : std::vector<std::vector<std::string>>{{},
                                                                                        {"classify"},
                                                                                        {"evaluate"},
                                                                                        {"bench"},
                                                                                        {"compare"},
                                                                                        {"check"},
                                                                                        {"devices"},
                                                                                        {"model", "info"},
                                                                                        {"train"}}) {
            arguments.emplace_back("--help");
            const Finished finished = run(arguments);
            QCOMPARE(finished.code, 0);
            VERIFY_CONTAINS(finished.out, "Examples:\n  weedscope " + (arguments.size() > 1 ? arguments[0] : ""));
        }
    }

    void boardChecksItsEngine()
    {
        VERIFY_CONTAINS(run({"--check"}, "weedscope-board").out, "equals the reference on 4 pictures");
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "tst_commands.moc"
