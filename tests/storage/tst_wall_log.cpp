#include "storage/bench/wall_log.h"
#include "tests/support/fixtures.h"

#include <fmt/core.h>

using namespace weedscope;
using namespace weedscope::test;

namespace {

const double benchStart = 1'799'071'500; // 2027-01-04T14:05:00Z
const LogClock inUtc{{{benchStart, benchStart + 60}}, 0};

} // namespace

class TestWallLog : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    // Such as "0=12.5 1=13 ", in seconds from the bench's start; or the error.
    [[nodiscard]] std::string read(std::string_view csv, const LogClock& clock = inUtc) const
    {
        std::string text;
        const std::string error = errorOf([&] {
            for (const Reading& reading : readWallLog(m_scratch.write("log.csv", csv), clock))
                text += fmt::format("{:g}={:g} ", std::round((reading.time - benchStart) * 1000) / 1000 + 0.0,
                                    *reading.watts);
        });
        return text.empty() ? error : text;
    }

    static void addRows(std::initializer_list<std::array<const char*, 2>> rows)
    {
        QTest::addColumn<QByteArray>("text");
        for (const auto& [name, text] : rows)
            QTest::newRow(name) << QByteArray(text);
    }

private Q_SLOTS:
    void readsEveryForm_data()
    {
        addRows({
            {"plain", "time,watts\n2027-01-04T14:05:00,12.5\n2027-01-04T14:05:01,13\n"},
            {"offsets", "Time,W\n2027-01-05T00:05:00.000+10:00,12.5\n2027-01-04T14:05:01Z,13\n"},
            {"zone in the heading", "Time (GMT+02:00),W\n2027-01-04 16:05:00,12.5\n2027-01-04 16:05:01,13\n"},
            {"compact", "Time,W\n20270104T140500Z,12.5\n20270104140501,13\n"},
            {"German",
             "Datum;Zeit;Scheinleistung;Wirkleistung\r\n04.01.27;14:05:00;20;12,5\r\n04.01.27;14:05:01;20;13\r\n"},
            {"quoted commas", "Time,W\n14:05:00,\"12,5\"\n14:05:01,13\n"},
            {"title and notes",
             "Power log,\nRated power,3680\nStarted,2027-01-04 "
             "14:00:00\n\nTIME,POWER\n14:05:00,12.5\n,\n14:05:01,13\nMean,12.75\nSaved by me, today\n"},
            {"other quantities",
             "Time\tVoltage (V)\tEnergy (kWh)\tApparent power\tPower factor\tReactive Power (var)\tWatt "
             "hours\tActivePower\n14:05:00\t230\t1\t20\t0.6\t9\t5\t12.5\n14:05:01\t230\t1\t20\t0.6\t9\t5\t13\n"},
            {"peak", "Time,Max W,W\n14:05:00,20,12.5\n14:05:01,20,13\n"},
            {"milliwatts", "ts,power_mw\n1799071500,12500\n1799071501,13000\n"},
            {"grouped", "Time;Power [mW]\n14:05:00;12.500,0\n14:05:01;13.000\n"},
            {"row of units", "Time,Voltage,Power\n,V,kW\n14:05:00,230,0.0125\n14:05:01,230,1.3E-2\n"},
            {"units in cells", "Time,Value\n14:05:00,12.5 W\n14:05:01,13000mW\n"},
            {"no header", "1799071500000;12,5\n1799071501000;13\n"},
            {"day first", "Time,W\n04/01/2027 14:05:00,12.5\n04/01/2027 14:05:01,13\n"},
            {"month first", "Date,Time,W\n1/4/27,2:05:00 PM,12.5\n1/4/27,2:05:01 p.m.,13\n"},
            {"month names", "Time,W\n\"Mon, January 4th, 2027 14:05:00\",12.5\n04-JAN-27 14:05:01,13\n"},
            {"spreadsheet days", "Time,W\n46391.5868055556,12.5\n46391.5868171296,13\n"},
            {"day number and time", "Date,Time,W\n46391,14:05:00,12.5\n46391,14:05:01,13\n"},
            {"digits in a heading", "Time,PowerKWh,12V rail (W)\n14:05:00,1,12.5\n14:05:01,1,13\n"},
            {"from a shell", "Mon Jan  4 14:05:00 2027,12.5\nMon Jan  4 02:05:01 PM UTC 2027,13\n"},
            {"newest first", "Time,W\n14:05:01,13\n14:05:00,12.5\n"},
            {"gaps", "Time,W\n14:04:59,0\n14:05:00,12.5\nTime,W\n14:05:01,13\n14:05:02,N/A\n14:05:03,\n14:0"},
        });
    }

    void readsEveryForm()
    {
        QFETCH(QByteArray, text);
        QCOMPARE(read(text.toStdString()).c_str(), "0=12.5 1=13 ");
    }

    void countsElapsedTimeFromTheStart_data()
    {
        addRows({
            {"seconds", "Time (s),W\n0,5\n90,6\n"},
            {"milliseconds", "elapsed_ms,W\n0,5\n90000,6\n"},
            {"minutes", "Time [min];W\n0;5\n1,5;6\n"},
            {"stopwatch", "Time,W\n0:00:00,5\n0:01:30,6\n"},
            {"no header", "0,5\n90,6\n"},
        });
    }

    void countsElapsedTimeFromTheStart()
    {
        QFETCH(QByteArray, text);
        QCOMPARE(read(text.toStdString(), {{}, 36000, "2027-01-05T00:05:00"}).c_str(), "0=5 90=6 ");
        VERIFY_CONTAINS(read(text.toStdString()), "the log's start time must be given");
        VERIFY_CONTAINS(read(text.toStdString(), {{}, 0, "noon"}), "\"noon\" is not like 2027-01-04T14:05:00");
    }

    void timesOfDayCrossMidnight()
    {
        const LogClock clock{inUtc.benches, 36000};
        QCOMPARE(read("Time,W\n11:59:00 PM,5\n12:05:30 AM,6\n", clock), "-360=5 30=6 ");
        QCOMPARE(read("Time,W\n00:05:30,6\n23:59:00,5\n", clock), "-360=5 30=6 ");
    }

    void timesOfDayNeedOneDayThatFits()
    {
        const char* log = "Time,W\n14:05:00,5\n14:05:01,6\n";
        VERIFY_CONTAINS(read(log, {inUtc.benches, 3600}), "no bench ran at the log's times of day");
        LogClock twoDays = inUtc;
        twoDays.benches.emplace_back(benchStart + 86400, benchStart + 86460);
        VERIFY_CONTAINS(read(log, twoDays), "more than one day");
        twoDays.start = "2027-01-05T14:05:00";
        QCOMPARE(read(log, twoDays), "86400=5 86401=6 ");
    }

    void theDataOrTheBenchesSettleTheDateOrder()
    {
        QCOMPARE(read("Time,W\n04/01/2027 14:05:00,5\n13/01/2027 14:05:00,6\n", {{}, 0}), "0=5 777600=6 ");
        VERIFY_CONTAINS(read("Time,W\n04/01/2027 14:05:00,5\n", {{}, 0}), "row 2: \"04/01/2027 14:05:00\" could have");
        VERIFY_CONTAINS(read("Time,W\n13/01/2027 14:05:00,5\n01/14/2027 14:05:00,6\n"), "row 3: \"01/14/2027");
    }

    void theMachinesTimeZoneIsTheDefault()
    {
        qputenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3");
        QCOMPARE(read("Time,W\n2027-01-04 15:05:00,5\n", {}), "0=5 ");
        VERIFY_CONTAINS(read("Time,W\n2027-10-31 02:30:00,5\n", {}), "when the clocks change");
        qunsetenv("TZ");
    }

    void namesTheRowTheValueAndTheCause()
    {
        const auto withThird = [&](const std::string& row) {
            return read("Time,W\n14:05:00,5\n" + row + "\n14:05:02,5\n");
        };
        VERIFY_CONTAINS(withThird("14:05:01,OL"), "log.csv: row 3: \"OL\" is not a number of watts");
        VERIFY_CONTAINS(withThird("14:05:01,-5"), "row 3: \"-5\" is negative");
        VERIFY_CONTAINS(withThird("14:05:01,5 VA"), "row 3: \"5 VA\" is not in W, mW or kW");
        VERIFY_CONTAINS(withThird("14:05:01,\"1,234\""), "row 3: \"1,234\" could be 1234 or 1.234");
        VERIFY_CONTAINS(withThird("14:05:01,12,5"), "row 3: \"5\" is beyond the last column");
        VERIFY_CONTAINS(withThird("14:65:01,5"), "row 3: \"14:65:01\" is not a time");
        VERIFY_CONTAINS(withThird("13:00:00,5"), "row 3: \"13:00:00\" is out of order");
        VERIFY_CONTAINS(read("Time,W\n4/1/2027 14:05,5\n4/1/2027 14:05,6\n"), "has lost its seconds");
        VERIFY_CONTAINS(read("Time,W\n1.799E+09,5\n1.799E+09,6\n1.799E+09,6\n"), "is the time of every row");
    }

    void takesNothingElseForWatts()
    {
        for (const char* log :
             {"", "Time,Voltage\n14:05:00,230\n", "Time,Energy (Wh)\n14:05:00,3\n", "14:05:00,230,5\n"})
            VERIFY_CONTAINS(read(log), "no row has both a time");
        VERIFY_CONTAINS(read("Time,Power (hp)\n14:05:00,3\n"), "names none of W, mW and kW");
        VERIFY_CONTAINS(read("Time,Plug 1 (W),Plug 2 (W)\n14:05:00,3,4\n"), "column 2 (\"Plug 1 (W)\") or 3");
        VERIFY_CONTAINS(read("Time,W\n14:05:00,0\n"), "every row has zero watts");
    }
};

QTEST_APPLESS_MAIN(TestWallLog)
#include "tst_wall_log.moc"
