#include "storage/labels/reviewed_photos.h"
#include "storage/survey/evaluation.h"
#include "storage/survey/labelling.h"
#include "storage/survey/relinking.h"
#include "storage/survey/reviewing.h"
#include "storage/survey/summary.h"
#include "tests/support/made_survey.h"

#include <random>

using namespace weedscope;
using namespace weedscope::test;
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

namespace {

std::vector<Sighting> sightings()
{
    return {{"north/a.jpg", Lantana, 0.9, Offset{0, 100}, "2026-03-02T10:00:00"},
            {"north/b.jpg", Negative, 0.4, Offset{0, 90}, "2026-03-01T10:00:00"},
            {"south/a.jpg", Parthenium, 0.6, Offset{0, 0}, "2026-03-09T10:00:00"},
            {"south/c.jpg", Lantana, 0.2}};
}

std::string stateOf(const Project& project)
{
    const Survey survey(project);
    std::string state;
    for (const RecordRef ref : select(survey))
        state += survey.photo(ref).file + survey.nameOf(survey.record(ref).reviewed) + survey.record(ref).note + '\n';
    for (const SpeciesId species : listedSpecies(survey))
        state += survey.nameOf(species);
    return state;
}

} // namespace

class TestSurvey : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void filtersAndOrders()
    {
        MadeSurvey made(sightings());
        review(made.project, made.survey, Records{made.ref("c.jpg")}, {false, "PARTHENIUM", "By the Gate"});
        const RunId first = made.survey.runs()[0].id;
        std::vector<Sighting> second = sightings();
        second[0].label = Negative;
        made.reload({first, made.addRun(second)});
        const auto shown = [&](const Filter& filter, Order order = Order::LeastSure) {
            Records records = select(made.survey, filter);
            sort(made.survey, order, records);
            return made.namesOf(records);
        };
        QCOMPARE(shown({}), (Names{"south/c.jpg", "north/b.jpg", "south/a.jpg", "north/a.jpg"}));
        QCOMPARE(shown({}, Order::Date), (Names{"north/b.jpg", "north/a.jpg", "south/a.jpg", "south/c.jpg"}));
        QCOMPARE(shown({}, Order::Species), (Names{"north/a.jpg", "south/c.jpg", "south/a.jpg", "north/b.jpg"}));
        QCOMPARE(shown({}, Order::Disagreement)[0], "north/a.jpg");
        QCOMPARE(shown({}, Order::ReviewState)[3], "south/c.jpg");
        QCOMPARE(shown({.species = {Parthenium}}), (Names{"south/c.jpg", "south/a.jpg"}));
        QCOMPARE(shown({.leastConfidence = 0.3, .mostConfidence = 0.6}), (Names{"north/b.jpg", "south/a.jpg"}));
        QCOMPARE(shown({.state = ReviewState::Unsure}), Names{"north/b.jpg"});
        QCOMPARE(shown({.state = ReviewState::Corrected}), Names{"south/c.jpg"});
        QCOMPARE(shown({.runsDisagree = true}), Names{"north/a.jpg"});
        QCOMPARE(shown({.text = "the gate"}), Names{"south/c.jpg"});
        QCOMPARE(shown({{made.scratch.path("photos/north/")}}), (Names{"north/b.jpg", "north/a.jpg"}));
        QCOMPARE(shown({{"", "2026-03-02", "2026-03-08"}}), Names{"north/a.jpg"});
        made.survey.setThreshold(0.7);
        QCOMPARE(shown({.state = ReviewState::Unsure}), (Names{"north/b.jpg", "south/a.jpg"}));
    }

    void undoAndRedoRetraceEveryEdit()
    {
        MadeSurvey made(sightings());
        std::mt19937 random(11);
        const std::vector<Verdict> verdicts = {
            {true},      {false, "Lantana"},  {false, "O'Burr"}, {false, "Thistle", "new"},
            {false, ""}, {false, {}, "note"}, {false, {}, ""}};
        std::vector<std::string> states = {stateOf(made.project)};
        std::vector<Edit> edits;
        for (int step = 0; step < 40; ++step) {
            Records some = select(made.survey);
            std::erase_if(some, [&](RecordRef /*ref*/) { return random() % 2 == 0; });
            edits.push_back(step == 30 ? remove(made.project, made.survey, Records{made.ref("b.jpg")})
                                       : review(made.project, made.survey, some, verdicts[random() % verdicts.size()]));
            made.survey.refresh(made.project, edits.back().photos());
            QCOMPARE(summarise(made.survey, select(made.survey)).reviewed,
                     std::ssize(select(Survey(made.project), {.state = ReviewState::Reviewed})));
            states.push_back(stateOf(made.project));
        }
        for (std::size_t step = edits.size(); step-- > 0;) {
            undo(made.project, edits[step]);
            QCOMPARE(stateOf(made.project), states[step]);
        }
        for (std::size_t step = 0; step < edits.size(); ++step) {
            redo(made.project, edits[step]);
            QCOMPARE(stateOf(made.project), states[step + 1]);
        }
    }

    void reviewsOutlastRunsAndTiles()
    {
        MadeSurvey made(sightings());
        review(made.project, made.survey, Records{made.ref("c.jpg")}, {true});
        std::vector<Sighting> changed = sightings();
        changed[3].label = Negative;
        made.addRun(changed);
        QCOMPARE(made.survey.record(made.ref("c.jpg")).label(), Lantana);
        made.addRun(changed, 64);
        QCOMPARE(reviewsOutOfSight(made.project, made.survey), 1);
        const Summary tiled = summarise(made.survey, recordsOfPhoto(made.survey, 0));
        QVERIFY(tiled.tiles == 4 && tiled.weedCover == 0.25);
        made.addRun(changed);
        QCOMPARE(made.survey.record(made.ref("c.jpg")).reviewed, Lantana);
    }

    void relinkingGoesByContent()
    {
        MadeSurvey made(sightings());
        review(made.project, made.survey, Records{made.ref("north/a.jpg")}, {true});
        fs::rename(made.scratch.path("photos"), made.scratch.path("archive/2026"));
        fs::rename(made.scratch.path("archive/2026/north/a.jpg"), made.scratch.path("archive/renamed.jpg"));
        made.scratch.picture("archive/2026/south/c.jpg", {1, 2, 3});
        QCOMPARE(missingFolders(made.survey).size(), 2U);
        const Relinked relinked = relink(made.project, made.scratch.path("archive"), {});
        QVERIFY(relinked.found == 3 && relinked.stillMissing.at(0).file.filename() == "c.jpg");
        made.reload();
        QCOMPARE(made.survey.photos()[0].file, made.scratch.path("archive/renamed.jpg"));
        QVERIFY(made.survey.photos()[0].records[0].isReviewed());
        QCOMPARE(made.survey.photos()[2].file, made.scratch.path("archive/2026/south/a.jpg"));
    }

    void labelsAndReviewsAreTheTruth()
    {
        MadeSurvey made(sightings());
        const fs::path table =
            made.scratch.write("elsewhere/labels.csv",
                               "file;label\nnorth/a.jpg;lantana camara\nb.jpg;1\nsouth/a.jpg;Thistle\na.jpg;Lantana\n");
        const Labelled labelled = storeLabels(made.project, made.survey, readLabelsFor(made.survey, table, {}));
        QCOMPARE(labelled.photos, 3U);
        QCOMPARE(labelled.messages, Names{"new species, which the model cannot name: Thistle"});
        VERIFY_CONTAINS(labelled.failures.at(0).reason, "could mean");
        review(made.project, made.survey, Records{made.ref("south/a.jpg")}, {false, "Negative"});
        made.reload();

        const Evaluation both = evaluate(made.survey, {}, Truth::ReviewsAndLabels)[0];
        QCOMPARE(both.confusion.counts(), (std::vector<std::vector<std::int64_t>>{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}));
        QVERIFY(both.confusion.weedsMissed(both.isWeed) == (Share{1, 2}) && both.reviews == 1);
        QCOMPARE(evaluate(made.survey, {}, Truth::Labels)[0].classes.back(), "Thistle");
        QVERIFY(evaluate(made.survey, {}, Truth::Reviews)[0].confusion.accuracy() == (Share{0, 1}));
        QCOMPARE(made.namesOf(
                     select(made.survey, {.cells = MatrixCells{Truth::ReviewsAndLabels, {Parthenium}, {Negative}}})),
                 Names{"north/b.jpg"});
    }

    void onlyWhatPeopleSaidIsLearntFrom()
    {
        MadeSurvey made(sightings());
        review(made.project, made.survey, Records{made.ref("c.jpg")}, {false, {}, "only a note"});
        VERIFY_CONTAINS(errorOf([&] { readReviewedPhotos(made.file); }), "nothing to learn from");

        const fs::path table =
            made.scratch.write("labels.csv", "north/a.jpg,Thistle\nnorth/b.jpg,Parthenium\nsouth/a.jpg,thistle\n");
        storeLabels(made.project, made.survey, readLabelsFor(made.survey, table, {}));
        review(made.project, made.survey, Records{made.ref("north/a.jpg"), made.ref("b.jpg")}, {true});
        remove(made.project, made.survey, Records{made.ref("b.jpg")});
        made.addRun({sightings()[3]}, 64);
        review(made.project, made.survey, Records{{made.ref("c.jpg").photo, 1}}, {false, "THISTLE"});
        review(made.project, made.survey, Records{made.ref("c.jpg")}, {false, nothingFound});

        const std::int64_t changes = made.project.outsideChanges();
        const ReviewedPhotos reviewed = readReviewedPhotos(made.file);
        QCOMPARE(made.project.outsideChanges(), changes);
        QCOMPARE(reviewed.classes, (Names{"Lantana", "Thistle"}));
        Names examples;
        for (const ReviewedPhoto& photo : reviewed.photos) {
            examples.push_back(photo.file.string().substr(made.survey.root().size()) + ' ' +
                               reviewed.classes[photo.label]);
            QCOMPARE(photo.hash, contentHash(readFile(photo.file, mebibyte)));
        }
        QCOMPARE(examples, (Names{"north/a.jpg Lantana", "south/a.jpg Thistle", "south/c.jpg Thistle"}));
        QVERIFY(reviewed.photos[0].box.isWhole() && reviewed.photos[2].box == (Box{64, 0, 64, 64}));
        QVERIFY(*reviewed.photos[1].taken - *reviewed.photos[0].taken == 7L * 86400 && !reviewed.photos[2].taken);
    }
};

QTEST_APPLESS_MAIN(TestSurvey)
#include "tst_survey.moc"
