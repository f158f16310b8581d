#include "ui/compare/power_dialogs.h"

#include "engine/core/times.h"
#include "storage/bench/wall_power.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>

namespace weedscope::ui {
namespace {

/// A few lines to fill in. It stays open, with the reason, while `take` throws.
class FormDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(PowerDialogs)

public:
    FormDialog(const QString& title, const QString& question, QWidget* parent)
        : QDialog(parent)
        , m_form(new QFormLayout(this))
    {
        setWindowTitle(title);
        setMinimumWidth(28 * fontMetrics().height());
        m_form->addRow(plainLabel(question));
    }

    QLineEdit* addLine(const char* name, const QString& label, const QString& whenEmpty = {})
    {
        auto* line = new QLineEdit;
        line->setObjectName(name);
        line->setPlaceholderText(whenEmpty);
        m_form->addRow(label, line);
        return line;
    }

    void run(const std::function<void()>& take)
    {
        QLabel* problem = headingLabel({}, 1);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        m_form->addRow(problem);
        m_form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [&] {
            try {
                take();
                accept();
            } catch (const Error& error) {
                problem->setText(toQt(error.what()).left(1).toUpper() + toQt(error.what()).mid(1));
                adjustSize();
            }
        });
        exec();
    }

private:
    QFormLayout* m_form;
};

double wattsIn(const QLineEdit& line)
{
    bool isNumber = false;
    const double watts = line.text().remove("W", Qt::CaseInsensitive).replace(',', '.').toDouble(&isNumber);
    // 1,200 may be a thousand times 1.200.
    if (!isNumber || line.text().contains(QRegularExpression(R"(,\d{3}\b)")))
        throw Error(FormDialog::tr("Write the watts as a number, such as 41.5.").toStdString());
    return watts;
}

} // namespace

void askForWatts(Session& session, const Measurements& measurements, QWidget* parent)
{
    FormDialog dialog(FormDialog::tr("Watts at the wall"),
                      FormDialog::tr("What did the meter show during the %Ln selected result(s)? The figure is marked "
                                     "as entered wherever it appears.",
                                     nullptr, static_cast<int>(measurements.size())),
                      parent);
    const QLineEdit* watts = dialog.addLine("watts", FormDialog::tr("&Watts"));
    const QLineEdit* idle = dialog.addLine("idleWatts", FormDialog::tr("At &idle"), FormDialog::tr("not known"));
    dialog.run([&] {
        const Power power = enteredPower(
            wattsIn(*watts), idle->text().trimmed().isEmpty() ? std::nullopt : std::optional(wattsIn(*idle)));
        session.adopt(FormDialog::tr("enter watts"), enterPower(*session.project(), measurements, power));
    });
}

void askForWallLog(Bencher& bencher, const Measurements& measurements, const QString& folder, QWidget* parent)
{
    const QString title = FormDialog::tr("Import a wall meter's log");
    const QString file =
        QFileDialog::getOpenFileName(parent, title, folder, FormDialog::tr("Logs (*.csv *.tsv *.txt);;All files (*)"));
    if (file.isEmpty())
        return;
    FormDialog dialog(title, FormDialog::tr("The readings are matched with the results by time."), parent);
    const QLineEdit* offset = dialog.addLine("utcOffset", FormDialog::tr("The meter's clock is ahead of &UTC by"),
                                             FormDialog::tr("the same as here"));
    const QLineEdit* start = dialog.addLine("logStart", FormDialog::tr("A log of elapsed times &began at"),
                                            FormDialog::tr("it has times of day"));
    dialog.run([&] {
        const std::string offsetText = offset->text().trimmed().toStdString();
        const std::string startText = start->text().trimmed().toStdString();
        if (!offsetText.empty() && !parseUtcOffset(offsetText))
            throw Error(FormDialog::tr("Write the offset as +10:00, or to the second as +10:00:25.").toStdString());
        if (!startText.empty() && isoTime(startText).empty())
            throw Error(FormDialog::tr("Write the start as 2027-01-31 14:05:00.").toStdString());
        bencher.importWallLog(measurements, toPath(file), parseUtcOffset(offsetText), isoTime(startText));
    });
}

} // namespace weedscope::ui
