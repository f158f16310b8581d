#include "ui/window/notices.h"

#include "engine/imaging/tiles.h"
#include "storage/survey/cover.h"
#include "storage/survey/relinking.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QDesktopServices>
#include <QDialog>
#include <QDialogButtonBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QUrl>
#include <QVBoxLayout>

namespace weedscope::ui {

class Notice : public QFrame {
public:
    Notice(const char* name, QRgb colour, QBoxLayout& strips) : m_text(plainLabel({})), m_button(new QPushButton)
    {
        setStyleSheet(QString("QFrame { background: %1; color: #1C1C1C; }").arg(QColor(colour).name()));
        m_text->setObjectName(name);
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_button->setObjectName(name);
        auto* dismiss = new QPushButton(Notices::tr("Dismiss"));
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(10, 3, 6, 3);
        layout->addWidget(m_text, 1);
        layout->addWidget(m_button);
        layout->addWidget(dismiss);
        connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
        connect(m_button, &QPushButton::clicked, this, [this] { std::invoke(std::function(m_action)); });
        strips.addWidget(this);
        hide();
    }

    /// What was dismissed stays away until there is something else to say.
    void say(const QString& text, const QString& button = {}, std::function<void()> action = {})
    {
        if (text != m_text->text())
            setVisible(!text.isEmpty());
        m_text->setText(text);
        m_button->setText(button);
        m_button->setVisible(!button.isEmpty());
        m_action = std::move(action);
    }

    void sayAgain(const QString& text, const QString& button = {}, std::function<void()> action = {})
    {
        m_text->clear();
        setVisible(false);
        say(text, button, std::move(action));
    }

private:
    QLabel* m_text;
    QPushButton* m_button;
    std::function<void()> m_action;
};

namespace {

constexpr QRgb red = 0xFBD9D3;
constexpr QRgb amber = 0xFFEFC2;
constexpr QRgb blue = 0xDCEBFA;

/// True if the user chose `reset`.
bool showLines(QWidget* parent, const QStringList& lines, const QString& reset = {})
{
    QDialog dialog(parent);
    auto* text = new QPlainTextEdit(lines.join('\n'));
    text->setReadOnly(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    if (!reset.isEmpty())
        buttons->addButton(reset, QDialogButtonBox::AcceptRole)->setAutoDefault(false);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(text);
    layout->addWidget(buttons);
    dialog.resize(860, 380);
    return dialog.exec() == QDialog::Accepted;
}

} // namespace

Notices::Notices(Workspace& workspace) : m_workspace(workspace)
{
    auto* strips = new QVBoxLayout(this);
    strips->setContentsMargins({});
    strips->setSpacing(1);
    m_problem = new Notice("problem", red, *strips);
    m_missing = new Notice("missing", red, *strips);
    m_failures = new Notice("failures", amber, *strips);
    m_remarks = new Notice("remarks", amber, *strips);
    m_hidden = new Notice("hidden", amber, *strips);
    m_tiles = new Notice("tiles", blue, *strips);
    m_exported = new Notice("exported", blue, *strips);

    const Session* session = &workspace.session;
    connect(session, &Session::failed, this, [this](const QString& reason) { m_problem->sayAgain(reason); });
    connect(session, &Session::projectChanged, this, [this] {
        for (Notice* notice : {m_problem, m_remarks, m_exported, m_failures, m_missing, m_tiles, m_hidden})
            notice->say({});
        lookForMissing();
    });
    for (const Lane* lane : {&workspace.runner.lane(), &workspace.errands.lane()}) {
        connect(lane, &Lane::busyChanged, this, [this, lane] {
            if (lane->isBusy())
                m_problem->say({});
        });
    }
    connect(&workspace.errands, &Errands::relinked, this, &Notices::lookForMissing);
    connect(session, &Session::remarked, this, [this](const QStringList& lines) {
        m_remarks->sayAgain(lines.value(0), lines.size() > 1 ? tr("Show all %L1").arg(lines.size()) : QString(),
                            [this, lines] { showLines(this, lines); });
    });
    connect(&workspace.errands, &Errands::exported, this, [this](const std::filesystem::path& out) {
        m_exported->sayAgain(tr("Exported to %1").arg(toText(out)), tr("Open"),
                             [out] { QDesktopServices::openUrl(QUrl::fromLocalFile(toText(out))); });
    });
    m_soon.setSingleShot(true);
    m_soon.callOnTimeout(this, &Notices::showSurveyNotices);
    connect(session, &Session::surveyChanged, this, [this] { m_soon.start(250); });
}

void Notices::lookForMissing()
{
    const std::vector<std::string> folders = missingFolders(m_workspace.survey());
    const QString where = folders.empty()       ? QString()
                          : folders.size() == 1 ? toQt(folders[0])
                                                : tr("%2 and %L1 more").arg(folders.size() - 1).arg(toQt(folders[0]));
    m_missing->say(folders.empty()
                       ? QString()
                       : tr("The photos of %1 are not there. Their results and reviews are safe.").arg(where),
                   tr("Relink…"), [this] { Q_EMIT relinkWanted(); });
}

Paths Notices::largePhotos() const
{
    const Survey& survey = m_workspace.survey();
    Paths large;
    for (const SurveyPhoto& photo : survey.photos())
        if (photo.records.size() == 1 && wantsTiles(photo.facts.size) && !photo.records[0].isReviewed() &&
            survey.runPair().shown == 0 && survey.run(photo.run).run.choice.tileSide == 0 &&
            !wasSearched(survey, photo))
            large.emplace_back(photo.file);
    return large;
}

void Notices::showSurveyNotices()
{
    Session& session = m_workspace.session;
    if (session.project() == nullptr || m_workspace.runner.isRunning())
        return;
    const std::vector<Failure>& failures = session.failures();
    const QString first =
        failures.empty() ? QString() : toText(failures[0].file.filename()) + ": " + toQt(failures[0].reason);
    m_failures->say(
        failures.empty()
            ? QString()
            : tr("%Ln file(s) could not be read. %1", nullptr, static_cast<int>(failures.size())).arg(first),
        tr("Show the list"), [this, &session] {
            if (showLines(this, linesOf(session.failures()), tr("Forget these")))
                session.apply(tr("forget unreadable files"),
                              [](const Project& project) { return edit(project, [&] { forgetFailures(project); }); });
        });

    const int large = static_cast<int>(largePhotos().size());
    m_tiles->say(
        large == 0
            ? QString()
            : tr("%Ln photo(s) far larger than what the model learnt from. Shrunk whole, a drone frame says little.",
                 nullptr, large),
        tr("Cut into tiles"), [this] {
            m_tiles->hide();
            Q_EMIT tilesWanted(largePhotos());
        });

    std::int64_t hidden = 0;

    session.attempt([&] { hidden = reviewsOutOfSight(*session.project(), m_workspace.survey()); });
    m_hidden->say(hidden <= 0 ? QString()
                              : tr("Reviews made before the tiles changed: %L1. They are kept; choose their run on the "
                                   "left to see or export them.")
                                    .arg(hidden));
}

} // namespace weedscope::ui
