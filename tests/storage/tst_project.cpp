#include "engine/core/files.h"
#include "storage/project/runs.h"
#include "storage/survey/survey.h"
#include "tests/support/fixtures.h"

using namespace weedscope;
using namespace weedscope::test;
namespace fs = std::filesystem;

namespace {

constexpr auto create = Project::Mode::CreateIfNew;
constexpr auto existing = Project::Mode::MustExist;

Run someRun()
{
    return {{"mine", "cpu"}, "mine", "abc", {"it's", "\"; DROP TABLE runs; --"}, {0.5, -3}, "CPU"};
}

Result resultFor(const fs::path& file, std::int32_t score, const std::string& hash)
{
    const Capture capture{Position{-19.25, 146.5}, "2026-03-01T09:30:00", 36000, "A camera", Footprint{60, 45}};
    return {file, {hash, {40, 30}, capture, {12, 34}}, {{{}, {0, score}, {1, 0.75}}}};
}

} // namespace

class TestProject : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void resultsSurviveReopeningAndMoving()
    {
        const Scratch scratch;
        const Result stored = resultFor(scratch.write("farm/photos/o'clock \xFF.jpg", "x"), 4, "a");
        {
            const Project project(scratch.path("farm/a.weedscope"), create);
            record(project, startRun(project, someRun()),
                   Outcomes{{stored, resultFor(scratch.write("nas/stays.jpg", "x"), 1, "b")},
                            {{scratch.path("farm/bad.jpg"), "cut short"}}});
        }
        fs::rename(scratch.path("farm"), scratch.path("deeper/moved"));
        const Project project(scratch.path("deeper/moved/a.weedscope"));
        const Survey survey(project);
        const SurveyPhoto& photo = survey.photos().at(0);
        QCOMPARE(photo.file, scratch.path("deeper/moved/photos/o'clock \xFF.jpg"));
        QCOMPARE(survey.photos().at(1).file, scratch.path("nas/stays.jpg"));
        QVERIFY(photo.facts == stored.facts && survey.run(photo.run).run == someRun());
        QCOMPARE(scoresOf(project, photo.run, photo.id, {}), stored.answers[0].scores);
        QCOMPARE(survey.nameOf(photo.records[0].label()), someRun().classes[1]);
        QVERIFY(failuresOf(project) == (std::vector<Failure>{{scratch.path("deeper/moved/bad.jpg"), "cut short"}}));
    }

    void laterRunsWinAndEarlierOnesAreKept()
    {
        const Scratch scratch;
        const Project project(scratch.path("a.weedscope"), create);
        const RunId first = startRun(project, someRun());
        record(project, first,
               Outcomes{{resultFor(scratch.write("a.jpg", ""), 1, "a"), resultFor(scratch.write("b.jpg", ""), 2, "b")},
                        {{scratch.path("c.jpg"), "empty"}}});
        finishRun(project, first);
        record(project, startRun(project, someRun()),
               Outcomes{{resultFor(scratch.path("c.jpg"), 3, "c"), resultFor(scratch.path("x/../a.jpg"), 9, "edited")},
                        {}});
        QVERIFY(runsOf(project)[0].finished && !runsOf(project)[1].finished);

        std::vector<int> scores;
        for (const Survey survey(project); const SurveyPhoto& photo : survey.photos())
            if (!photo.records.empty())
                scores.push_back(scoresOf(project, photo.run, photo.id, {}).at(1));
        QCOMPARE(scores, (std::vector{2, 3, 9}));
        QVERIFY(failuresOf(project).empty());
        QCOMPARE(scoresOf(project, first, 1, {}).at(1), 1);
    }

    void sourcesInsideOthersAreNotRepeated()
    {
        const Scratch scratch;
        const Project project(scratch.path("plot/a.weedscope"), create);
        startRun(project, someRun(),
                 {scratch.write("plot/a.jpg", ""), scratch.write("plot 2/b.jpg", ""), scratch.path("plot"),
                  scratch.path("plot/"), scratch.path("absent")});
        QCOMPARE(sourcesOf(project), (std::vector{scratch.path("plot 2/b.jpg"), scratch.path("plot/")}));
    }

    void otherFilesAreRefusedUntouched()
    {
        const Scratch scratch;
        sql::Database(scratch.path("other.db"), true).execute("CREATE TABLE mine (a)");
        for (const fs::path& file :
             {scratch.path("other.db"), scratch.picture("photo.jpg"), scratch.write("note.txt", "x")}) {
            const std::string before = readFile(file, mebibyte);
            VERIFY_CONTAINS(errorOf([&] { const Project project(file, create); }),
                            file.string() + ": this is not a weedscope project");
            QCOMPARE(readFile(file, mebibyte), before);
        }
        VERIFY_CONTAINS(errorOf([&] { const Project project(scratch.path("absent.weedscope"), existing); }),
                        "No such file");
    }

    void newerProjectsAreRefused()
    {
        const Scratch scratch;
        const Project project(scratch.path("a.weedscope"), create);
        sql::Database(scratch.path("a.weedscope"), false).execute("PRAGMA user_version = 999");
        VERIFY_CONTAINS(errorOf([&] { const Project again(scratch.path("a.weedscope"), existing); }),
                        "needs a newer weedscope");
    }
};

QTEST_APPLESS_MAIN(TestProject)
#include "tst_project.moc"
