from django.contrib import admin

from .models import Author, Book


@admin.register(Author)
class AuthorAdmin(admin.ModelAdmin):
    list_display = ["name", "born"]
    search_fields = ["name"]


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ["title", "author", "binding", "price", "in_stock"]
    list_filter = ["binding", "in_stock"]
    search_fields = ["title"]
    autocomplete_fields = ["author"]
