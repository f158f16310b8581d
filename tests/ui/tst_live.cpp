#include "tests/support/made_film.h"
#include "tests/ui/desk.h"
#include "tests/video/support.h"
#include "ui/finder/finder_dialog.h"
#include "ui/live/feed_view.h"
#include "ui/live/live_page.h"
#include "ui/window/run_chooser.h"

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QToolButton>
#include <QTreeWidget>

using namespace weedscope;
using namespace weedscope::test;

class TestLive : public QObject {
    Q_OBJECT

    enum Files : std::uint8_t { PlayOnce, Repeat, Analyse };

    Scratch m_scratch;
    QString m_model = ui::toText(colourModel(m_scratch));
    std::string m_film = madeFilm(m_scratch);

    static bool soon(const std::function<bool()>& holds) { return QTest::qWaitFor(holds, 60'000); }
    static bool ends(const Desk& desk)
    {
        return soon([&] { return !desk.find<ui::LivePage>().watcher().isBusy(); });
    }

    /// Leaves the page with the film as its one feed, and stopped.
    bool prepare(Desk& desk, Files files) const
    {
        desk.window.chooser().chooseModel(m_model);
        desk.drop(m_film);
        const bool shown = desk.find<ui::LivePage>().isVisible() && desk.find<ui::LivePage>().watcher().isWatching();
        desk.find<QPushButton>("liveStart").click();
        desk.choose("liveFiles", files);
        return shown && ends(desk);
    }

    static QStringList countsOf(const Desk& desk)
    {
        QStringList rows;
        for (QTreeWidgetItemIterator row(&desk.find<QTreeWidget>("liveCounts")); *row != nullptr; ++row)
            rows << (*row)->text(0) + ' ' + (*row)->text(1);
        return rows;
    }

private Q_SLOTS:
    // The spray dialog remembers the machine in the user's own settings.
    void initTestCase()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, ui::toText(m_scratch.path()));
    }

    void aDroppedVideoIsAnalysedCountedAndRecorded()
    {
        const Scratch home;
        Desk desk(home);
        QVERIFY(prepare(desk, Analyse));
        QVERIFY(desk.workspace.session.project() == nullptr);
        desk.find<QCheckBox>("liveRecord").click();
        desk.press(Qt::Key_F9);
        QVERIFY(ends(desk));
        QCOMPARE(desk.label("problem"), "");
        QCOMPARE(countsOf(desk), (QStringList{"Lantana 3", "Parkinsonia 2"}));
        QCOMPARE(desk.find<QProgressBar>("liveProgress").value(), filmFrames);
        VERIFY_CONTAINS(desk.label("feedState1"), "Ended: 36 named, 0 dropped");
        QVERIFY(soon([&] { return desk.shown() == 5; }));
        // The first records do not pull the window away to them.
        QVERIFY(desk.find<ui::LivePage>().isVisible());
        QVERIFY(soon([&] { return desk.find<ui::FeedView>().frame()->frame.number == filmFrames - 1; }));
    }

    void recordingStopsAtItsLimitAndTheWatchGoesOn()
    {
        const Scratch home;
        home.write("projects/live-frames/earlier.jpg", std::string(1'000'000, 'x'));
        Desk desk(home);
        QVERIFY(prepare(desk, Repeat));
        desk.press(Qt::Key_F9);
        desk.find<QSpinBox>("liveLimit").setValue(1);
        desk.find<QCheckBox>("liveRecord").click();
        QVERIFY(soon([&] { return !desk.find<QCheckBox>("liveRecord").isChecked(); }));
        VERIFY_CONTAINS(desk.label("problem"), "limit of 1 MB");
        QVERIFY(desk.find<ui::LivePage>().watcher().isWatching());
    }

    void tuningTakesEffectWithoutStartingAgain()
    {
        const Scratch home;
        Desk desk(home);
        QVERIFY(prepare(desk, Repeat));
        desk.press(Qt::Key_F9);
        const ui::SharedFrame& shown = desk.find<ui::FeedView>().frame();
        QVERIFY(soon([&] { return shown && shown->frame.number > 3 && !shown->answers.empty(); }));
        int starts = 0;
        const QObject context;
        connect(&desk.find<ui::LivePage>().watcher(), &ui::Watcher::started, &context, [&] { ++starts; });
        desk.find<QPushButton>("liveTune").click();
        Q_EMIT desk.find<ui::FinderDialog>().settingsChanged({.smallest = 900});
        QVERIFY(soon([&] { return shown->finder == finderText({.smallest = 900}); }));
        QVERIFY(shown->answers.empty());
        QCOMPARE(starts, 0);
    }

    void sprayingIsOffUntilAskedForAndGoesOffWithTheWatch()
    {
        const Scratch home;
        Desk desk(home);
        QVERIFY(prepare(desk, Repeat));
        auto& spray = desk.find<QCheckBox>("liveSpray");
        QVERIFY(!spray.isChecked() && !spray.isEnabled());
        desk.press(Qt::Key_F9);
        QVERIFY(soon([&] { return spray.isEnabled(); }));
        desk.inDialog([&] { spray.click(); },
                      [&](QWidget& dialog) {
                          dialog.findChild<QListWidget*>()->item(0)->setCheckState(Qt::Checked);
                          for (const auto& [name, value] :
                               {std::pair("speed", 1), {"nozzleDistance", 5000}, {"oldest", 2000}})
                              dialog.findChild<QDoubleSpinBox*>(name)->setValue(value);
                          static_cast<QDialog&>(dialog).accept();
                      });
        QVERIFY(spray.isChecked());
        VERIFY_CONTAINS(desk.find<QPushButton>("liveIndicator").text().toStdString(), "SPRAYING");
        QVERIFY(soon([&] {
            return desk.label("liveSprayed").starts_with("Events: ") &&
                   !desk.label("liveSprayed").starts_with("Events: 0");
        }));
        desk.drop(m_film);
        QVERIFY(!spray.isChecked());
    }

    void feedsAreRememberedButPasswordsAreNot()
    {
        const Scratch home;
        const Listener silent;
        {
            Desk desk(home);
            QVERIFY(prepare(desk, Repeat));
            desk.inDialog([&] { desk.find<QAction>("addStream").trigger(); },
                          [&](QWidget& dialog) {
                              dialog.findChild<QLineEdit*>("address")->setText(ui::toText("http://" + silent.place()));
                              dialog.findChild<QLineEdit*>("user")->setText("farmer");
                              dialog.findChild<QLineEdit*>("password")->setText("hunter2");
                              static_cast<QDialog&>(dialog).accept();
                          });
            for (int more = 0; more < 3; ++more)
                desk.drop(m_film);
            VERIFY_CONTAINS(desk.label("problem"), "four feeds at most");
            QCOMPARE(desk.window.findChildren<ui::FeedView*>().size(), 4);
            desk.find<QToolButton>("removeFeed4").click();
            QVERIFY(soon([&] { return desk.label("feedState3").starts_with("320 × 240"); }));
            for (const QLabel* label : desk.window.findChildren<QLabel*>())
                QVERIFY(!(label->text() + label->toolTip()).contains("hunter2"));
            QVERIFY(desk.window.minimumSizeHint().width() <= 1366 && desk.window.minimumSizeHint().height() <= 730);
            // It goes while the stream is still being waited for.
        }
        QVERIFY(readFile(home.path("settings.ini"), mebibyte).find("hunter2") == std::string::npos);
        const Desk again(home);
        QCOMPARE(again.window.findChildren<ui::FeedView*>().size(), 2);
        QVERIFY(!again.find<ui::LivePage>().watcher().isWatching());
    }
};

QTEST_MAIN(TestLive)
#include "tst_live.moc"
