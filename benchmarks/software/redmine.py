"""Debian's `redmine-sqlite` and `puma`. Each article is an issue, and every other one is closed.

Only a filtered list links to a closed issue, as the project's activity shows the last days alone.
"""

import json
import shutil
from secrets import token_hex

from benchmarks.software.content import ARTICLES, PDFS
from benchmarks.software.site import Site

_FILL = """
ActionMailer::Base.perform_deliveries = false
Redmine::DefaultData::Loader.load("en")
Setting.login_required = "0"
User.current = teacher = User.find_by_login("admin")
project = Project.create!(name: "Course", identifier: "course", is_public: true)
JSON.parse(File.read("../issues.json")).each_with_index do |(title, text, pdf), number|
  issue = Issue.create!(
    project: project, tracker: Tracker.first, author: teacher, subject: title, description: text
  )
  Attachment.create!(
    container: issue, file: File.binread("../#{pdf}"), filename: pdf, author: teacher,
    content_type: "application/pdf"
  ) if pdf
  day = Time.utc(2025, 3, 1) + number.days
  issue.update_columns(created_on: day, updated_on: day)
  issue.update_columns(status_id: IssueStatus.find_by(is_closed: true).id) if number.odd?
end
"""


class Redmine(Site):
    logged_as = "Started GET "

    def install(self):
        shutil.copytree("/usr/share/redmine", self.root, ignore=shutil.ignore_patterns("instances"))
        database = {"production": {"adapter": "sqlite3", "database": "redmine.sqlite"}}
        (settings := self.root / "instances/default/config").mkdir(parents=True)
        (settings / "database.yml").write_text(json.dumps(database))
        (settings / "secret_key.txt").write_text(token_hex(32))
        (self.root / "Gemfile.local").write_text('gem "puma"\n')
        (self.root / "config/additional_environment.rb").write_text(
            "config.logger = Logger.new($stdout.tap { |out| out.sync = true }, level: :info)\n"
        )
        (self.root / "public/robots.txt").write_text("")  # in place of the one that it makes
        for name, body in PDFS.items():
            (self.folder / name).write_bytes(body)
        issues = [(one.title, "\n\n".join(one.paragraphs), one.pdf) for one in ARTICLES]
        (self.folder / "issues.json").write_text(json.dumps(issues))
        self.run("rake", "db:migrate", cwd=self.root, RAILS_ENV="production")
        self.run("ruby", "bin/rails", "runner", "-", text=_FILL, cwd=self.root)

    def command(self):
        server = "server", "-b", "127.0.0.1", "-p", str(self.port)
        return ["env", "-C", self.root, "ruby", "bin/rails", *server]
