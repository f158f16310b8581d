#include "ui/live/live_page.h"

#include "ui/live/counts_view.h"
#include "ui/live/feed_wall.h"
#include "ui/live/live_figures.h"
#include "ui/live/look_bar.h"
#include "ui/live/output_panel.h"
#include "ui/live/source_actions.h"
#include "ui/session/paths.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QGridLayout>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QShortcut>
#include <QStackedWidget>
#include <QStyle>

namespace weedscope::ui {

using Files = WatchRequest::Files;

LivePage::LivePage(Workspace& workspace, QSettings& settings, std::function<RunChoice()> choice)
    : m_workspace(workspace)
    , m_settings(settings)
    , m_choice(std::move(choice))
    , m_watcher(workspace.session, workspace.jobs)
    , m_actions(new SourceActions(settings, this))
    , m_start(new QPushButton)
    , m_look(new LookBar(settings))
    , m_progress(new QProgressBar)
    , m_stage(new QStackedWidget)
    , m_wall(new FeedWall(m_watcher))
    , m_outputs(new OutputPanel(workspace, m_watcher, settings))
    , m_indicator(new QPushButton(this))
{
    auto* add = new QPushButton(tr("&Add a feed"));
    add->setMenu(new QMenu(add));
    add->menu()->addActions(m_actions->actions());
    m_start->setObjectName("liveStart");
    m_start->setMinimumWidth(110);
    m_start->setToolTip(tr("Start or stop watching (F9)"));
    m_progress->setObjectName("liveProgress");
    m_progress->setAccessibleName(tr("Frames analysed"));
    m_progress->setFormat(tr("%v of %m frames"));
    m_indicator->setObjectName("liveIndicator");
    m_indicator->setFixedHeight(fontMetrics().height() + 4);
    m_stage->addWidget(makeInvitation());
    m_stage->addWidget(m_wall);

    auto* bar = new QHBoxLayout;
    for (QWidget* widget : std::initializer_list<QWidget*>{add, m_start, m_look})
        bar->addWidget(widget);
    bar->addWidget(m_progress, 100);
    bar->addStretch(1);
    auto* side = new QWidget;
    side->setFixedWidth(40 * fontMetrics().averageCharWidth());
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addWidget(new CountsView(m_watcher), 1);
    column->addWidget(m_outputs);
    auto* layout = new QGridLayout(this);
    layout->addLayout(bar, 0, 0, 1, 2);
    layout->addWidget(m_stage, 1, 0);
    layout->addWidget(new LiveFigures(m_watcher), 2, 0);
    layout->addWidget(side, 1, 1, 2, 1);
    layout->setRowStretch(1, 1);
    setFocusProxy(add);

    connect(m_start, &QPushButton::clicked, this, [this] { m_watcher.isWatching() ? stop() : start(); });
    new QShortcut(tr("F9"), this, m_start, &QPushButton::click);
    connect(m_indicator, &QPushButton::clicked, this,
            [this] { m_outputs->outputs().spray.isOn() ? m_outputs->stopSpraying() : stop(); });
    connect(m_actions, &SourceActions::chosen, this, &LivePage::addSources);
    connect(m_wall, &FeedWall::removalWanted, this, [this](int feed) {
        m_sources.erase(m_sources.begin() + feed);
        changeSources();
        startAgain();
    });
    connect(m_wall, &FeedWall::framesShown, this, [this] {
        if (const SharedFrame frame = m_wall->firstFrame())
            m_look->setFrame(*frame);
    });
    connect(m_look, &LookBar::changed, this, &LivePage::startAgain);
    connect(m_look, &LookBar::tuned, this, &LivePage::revise);
    connect(m_outputs, &OutputPanel::changed, this, &LivePage::revise);
    connect(&m_watcher, &Watcher::reported, this, &LivePage::showStatus);
    connect(&m_watcher, &Watcher::busyChanged, this, [this] {
        if (!m_watcher.isBusy() && std::exchange(m_watched, std::nullopt)) {
            m_outputs->endWatch();
            Q_EMIT m_workspace.session.noted(tr("The watch has ended. Frames named: %L1.").arg(m_frames));
        }
        showState();
    });
    restoreSources();
}

QWidget* LivePage::makeInvitation()
{
    auto* invitation = new QFrame;
    invitation->setFrameShape(QFrame::StyledPanel);
    invitation->setBackgroundRole(QPalette::Base);
    invitation->setAutoFillBackground(true);
    auto* layout = new QVBoxLayout(invitation);
    layout->setSpacing(14);
    layout->addStretch();
    for (QLabel* label : {headingLabel(tr("Drop a video here, or add a feed"), 1.8),
                          plainLabel(tr("Up to four feeds are named side by side, each from its newest frame."))}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QAction* action : m_actions->actions()) {
        QPushButton* button = buttonFor(action);
        button->setMinimumSize(140, 40);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    layout->addLayout(buttons);
    layout->addStretch();
    return invitation;
}

void LivePage::restoreSources()
{
    for (const QString& address : m_settings.value("live/feeds").toStringList().mid(0, mostFeeds)) {
        try {
            m_sources.emplace_back(toPath(address));
        } catch (const Error&) {
            continue; // A file or a folder has gone since.
        }
    }
    changeSources();
}

void LivePage::addSources(const QStringList& addresses)
{
    const std::size_t before = m_sources.size();
    for (const QString& address : addresses)
        m_workspace.session.attempt([&] {
            if (m_sources.size() == mostFeeds)
                throw Error(tr("The page shows four feeds at most. Remove one first.").toStdString());
            m_sources.emplace_back(toPath(address));
        });
    if (m_sources.size() == before)
        return;
    changeSources();
    // An analysis waits for Start, since its recording and its video are chosen beforehand.
    request().files == Files::Analyse ? startAgain() : start();
}

void LivePage::changeSources()
{
    QStringList remembered;
    for (const SourceAddress& source : m_sources)
        if (!source.hasSecret())
            remembered << toText(source.name());
    m_settings.setValue("live/feeds", remembered);
    m_wall->setSources(m_sources);
    m_look->setHasFiles(std::ranges::count(m_sources, SourceKind::File, &SourceAddress::kind) > 0);
    m_stage->setCurrentIndex(m_sources.empty() ? 0 : 1);
    showState();
}

WatchRequest LivePage::request() const
{
    WatchRequest request{.choice = m_choice(), .sources = m_sources, .outputs = m_outputs->outputs()};
    m_look->applyTo(request);
    if (request.files == Files::Analyse)
        request.outputs.positions.clear();
    return request;
}

void LivePage::start()
{
    if (std::exchange(m_watched, std::nullopt))
        m_outputs->endWatch();
    m_watched = request();
    m_progress->reset();
    m_frames = 0;
    Q_EMIT m_workspace.session.noted({});
    m_watcher.start(*m_watched);
}

void LivePage::startAgain()
{
    if (m_watcher.isWatching())
        m_sources.empty() ? stop() : start();
}

void LivePage::stop()
{
    m_watcher.stop();
}

void LivePage::revise()
{
    if (m_watched) {
        const WatchRequest wanted = request();
        m_watcher.revise({wanted.choice.finder, wanted.outputs});
    }
    showState();
}

void LivePage::showStatus(const WatchStatus& status)
{
    m_frames = status.whole.frames;
    const auto [done, total] = status.progress(m_watched->every);
    m_progress->setMaximum(static_cast<int>(total > 0 ? std::max(done, total) : 0));
    m_progress->setValue(static_cast<int>(done));
    const RunChoice choice = m_choice();
    if (const RunChoice& used = m_watched->choice;
        choice.model != used.model || choice.engine != used.engine || choice.normalisation != used.normalisation)
        startAgain();
}

void LivePage::showState()
{
    const bool watching = m_watcher.isWatching();
    m_start->setText(watching ? tr("&Stop") : tr("&Start"));
    m_start->setIcon(style()->standardIcon(watching ? QStyle::SP_MediaStop : QStyle::SP_MediaPlay));
    m_start->setEnabled(!m_sources.empty());
    m_progress->setVisible(m_watched && m_watched->files == Files::Analyse);

    const WatchOutputs& outputs = m_outputs->outputs();
    m_indicator->setVisible(watching);
    if (outputs.spray.isOn())
        m_indicator->setText(tr("SPRAYING. Click to switch it off"));
    else
        m_indicator->setText(outputs.project.empty() ? tr("Stop watching") : tr("Stop watching and recording"));
    m_indicator->setStyleSheet(
        outputs.spray.isOn() ? "background: #B3261E; color: white; font-weight: bold; border: 0; padding: 0 16px" : "");
}

} // namespace weedscope::ui
