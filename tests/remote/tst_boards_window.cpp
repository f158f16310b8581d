#include "tests/remote/board_process.h"
#include "tests/ui/desk.h"
#include "ui/compare/bench_form.h"
#include "ui/dialogs/boards_dialog.h"
#include "ui/window/run_chooser.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSignalSpy>

using namespace weedscope;
using namespace weedscope::test;
using namespace weedscope::ui;

namespace {

std::filesystem::path paddock(const Scratch& home, int count)
{
    for (int i = 0; i < count; ++i)
        home.picture("paddock/" + std::to_string(i) + ".jpg", {i % 256, i / 8, 50}, 16);
    return home.path("paddock");
}

// Fills in the form, presses a button, and returns what the dialog comes to say.
std::string enter(QWidget& dialog, const char* button, const std::string& address, const std::string& token = {})
{
    dialog.findChild<QLineEdit*>("boardAddress")->setText(QString::fromStdString(address));
    dialog.findChild<QLineEdit*>("boardToken")->setText(QString::fromStdString(token));
    dialog.findChild<QPushButton*>(button)->click();
    const auto* result = dialog.findChild<QLabel*>("boardResult");
    std::ignore = QTest::qWaitFor([&] { return !result->text().startsWith("Calling"); }, 60000);
    QCoreApplication::processEvents();
    return result->text().toStdString();
}

} // namespace

class TestBoardsWindow : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("WEEDSCOPE_SERVER_TIMEOUT", "600");
        qputenv("WEEDSCOPE_SERVER_RETRY", "600");
    }

    void boardsAreTestedSharedRememberedAndRemoved()
    {
        const Scratch home;
        const std::string oneToken = home.write("one", "open-sesame");
        const std::string otherToken = home.write("other", "barley-sesame");
        const BoardProcess one({"--token-file", oneToken});
        const BoardProcess other({"--token-file", otherToken});
        const std::string both = one.address + ',' + other.address;
        {
            Desk desk(home);
            BoardsDialog dialog(desk.workspace.boards, &desk.window);
            VERIFY_CONTAINS(enter(dialog, "addBoard", "me:secret@" + one.place()), "no name, password");
            VERIFY_CONTAINS(enter(dialog, "testBoard", one.place()), "asks for a token file.");
            VERIFY_CONTAINS(enter(dialog, "testBoard", one.place(), oneToken), "A round trip takes");
            QVERIFY(desk.workspace.boards.all().empty());
            VERIFY_CONTAINS(enter(dialog, "addBoard", one.place(), oneToken), "Connected to CPU");
            QCOMPARE(desk.window.chooser().choice().engine, one.address);
            VERIFY_CONTAINS(enter(dialog, "addBoard", other.address, otherToken), "Models: deepweeds");
            for (int row = 0; row < 2; ++row)
                dialog.findChild<QListWidget*>()->item(row)->setCheckState(Qt::Checked);
            QCOMPARE(desk.window.chooser().choice().engine, both);
        }
        QVERIFY(readFile(home.path("settings.ini"), mebibyte).find("sesame") == std::string::npos);

        Desk desk(home);
        QVERIFY(desk.window.chooser().chooseEngine(QString::fromStdString(both)));
        QCOMPARE(std::ranges::count(desk.find<BenchForm>().request().engines, other.address), 1);
        desk.drop(paddock(home, 20));
        QVERIFY(desk.finish());
        QCOMPARE(desk.shown(), 20);
        VERIFY_CONTAINS(desk.workspace.survey().runs().at(0).run.engineName, one.place() + " + ");

        desk.inDialog([&] { desk.choose("engines", desk.find<QComboBox>("engines").count() - 1); },
                      [](QWidget& dialog) {
                          dialog.findChild<QListWidget*>()->setCurrentRow(0);
                          dialog.findChild<QPushButton*>("removeBoard")->click();
                          dialog.close();
                      });
        QCOMPARE(desk.workspace.boards.engines().size(), 1U);
        QCOMPARE(desk.window.chooser().choice().engine, "cpu");
    }

    void theSimulatedBoardStartsWithOneClickAndEndsWithTheWindow()
    {
        const Scratch home;
        std::string address;
        {
            Desk desk(home);
            const QSignalSpy failed(&desk.workspace.session, &Session::failed);
            desk.workspace.boards.setSimulatedEngine("abacus");
            desk.find<QAction>("startSimulatedBoard").trigger();
            QTRY_COMPARE_WITH_TIMEOUT(failed.size(), 1, 60000);
            VERIFY_CONTAINS(failed[0][0].toString().toStdString(), "there is no engine 'abacus'");

            desk.workspace.boards.setSimulatedEngine("cpu");
            desk.find<QAction>("startSimulatedBoard").trigger();
            QTRY_VERIFY_WITH_TIMEOUT(desk.window.chooser().choice().engine != "cpu", 60000);
            address = desk.window.chooser().choice().engine;
            desk.drop(paddock(home, 3));
            QVERIFY(desk.finish());
            QCOMPARE(desk.shown(), 3);
        }
        VERIFY_CONTAINS(run({"check", "--engine", address}).err, "nothing answers there");
        QVERIFY(Desk(home).workspace.boards.all().empty());
    }

    void cancelAndQuitDoNotWaitForAStalledBoard()
    {
        const Scratch home;
        const BoardProcess board;
        Desk desk(home);
        desk.workspace.boards.borrow(board.address, {});
        QVERIFY(desk.window.chooser().chooseEngine(QString::fromStdString(board.address)));
        const QSignalSpy failed(&desk.workspace.session, &Session::failed);
        const auto stall =
            connect(&desk.workspace.session, &Session::projectChanged, this, [&] { board.signal(SIGSTOP); });
        desk.drop(paddock(home, 2000));
        QTRY_VERIFY_WITH_TIMEOUT(desk.workspace.session.project() != nullptr, 60000);
        disconnect(stall);
        desk.find<QAction>("cancel").trigger();
        QVERIFY(desk.finish());

        board.signal(SIGCONT);
        desk.find<QAction>("continue").trigger();
        QVERIFY(desk.finish());
        QCOMPARE(desk.shown(), 2000);
        QCOMPARE(desk.workspace.survey().runs().size(), 1U);
        QVERIFY(failed.isEmpty());

        board.signal(SIGSTOP);
        desk.find<QAction>("classify").trigger();
        QVERIFY(desk.workspace.runner.isRunning() && desk.window.close());
        QVERIFY(desk.finish());
    }
};

QTEST_MAIN(TestBoardsWindow)
#include "tst_boards_window.moc"
