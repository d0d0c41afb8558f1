"""Django's admin with a user, 10 authors and 40 books, in a database that ends with it. Usage: serve.py PORT"""

import secrets
import signal
import sys
import tempfile

import django
from django.conf import settings
from django.core.management import call_command

urlpatterns = []


def configure(folder):
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    settings.configure(
        DEBUG=True,
        SECRET_KEY=secrets.token_hex(),
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/db.sqlite3"}},
        INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib] + ["library"],
        # The usual hasher is slow on purpose, and would be most of what a benchmark measures.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                    ]
                },
            }
        ],
    )
    django.setup()


def fill():
    from django.contrib.auth.models import User
    from library.models import Author, Book

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser("admin", "admin@example.test", "open-sesame-42")
    authors = [Author.objects.create(name=f"Author {number:02}") for number in range(1, 11)]
    for number in range(1, 41):
        binding = "hard" if number % 4 == 0 else "paper"
        Book.objects.create(title=f"Book {number:02}", author=authors[number % 10], binding=binding, price=number + 5)


def serve(port):
    from django.contrib import admin
    from django.urls import path

    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)


signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory() as folder:
    configure(folder)
    fill()
    serve(int(sys.argv[1]))
